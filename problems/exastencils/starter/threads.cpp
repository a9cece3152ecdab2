#include "problems/exastencils/starter/default_space.hpp"

#include <fmt/core.h>

namespace lamarck::problems {
namespace {

/// The user's parallel loops as the generator sees them: one thread means none, and fragments override dimensions.
std::string own_loops(const UserCase& user)
{
    const bool has_threads = user.is_on("omp_enabled") && user.value("omp_numThreads").integer() > 1;
    if (user.is_on("omp_enabled") && user.is_on("omp_parallelizeLoopOverFragments")) {
        return has_threads ? "fragments" : "none";
    }
    if (user.is_on(k_over_dimensions)) {
        return has_threads ? "dimensions" : "serial_dimensions";
    }
    return "none";
}

std::vector<Value> thread_counts(std::int64_t cpus)
{
    std::vector<Value> counts;
    for (std::int64_t count = 2; count <= cpus; ++count) {
        if (cpus % count == 0 || (count & (count - 1)) == 0) {
            counts.emplace_back(count);
        }
    }
    return counts;
}

void add_loop_choice(SpaceBuilder& builder, bool has_threads, bool has_fragments)
{
    std::vector<Value> loops{Value("none"), Value("serial_dimensions")};
    if (has_threads) {
        loops.emplace_back("dimensions");
    }
    if (has_threads && has_fragments) {
        loops.emplace_back("fragments");
    }
    builder.heading("Which loops are parallel. serial_dimensions opens them to the optimiser, but starts no threads.");
    builder.add_parameter(k_parallel_loops, loops, Value(own_loops(builder.user())), "", true);
    builder.derive("omp_enabled", fmt::format("{} in ['dimensions', 'fragments']", k_parallel_loops));
    builder.derive(k_over_dimensions, fmt::format("{} in ['dimensions', 'serial_dimensions']", k_parallel_loops));
    builder.derive("omp_parallelizeLoopOverFragments", fmt::format("{} == 'fragments'", k_parallel_loops));
}

void add_openmp(SpaceBuilder& builder, const Count& fragments, const Count& threads, std::int64_t cpus)
{
    const std::string own = own_loops(builder.user());
    const bool has_fragments = fragments.most > 1 || own == "fragments";
    add_loop_choice(builder, true, has_fragments);
    builder.add_parameter("omp_numThreads", thread_counts(cpus), Value(threads.own > 1 ? threads.own : cpus),
                          "omp_enabled", false);
    builder.search("omp_minWorkItemsPerThread", integers({400, 4000, 40000}), "omp_enabled");
    builder.search_flag("omp_useCollapse", fmt::format("{} == 'dimensions'", k_parallel_loops));
    builder.derive(threads.term, "omp_numThreads if omp_enabled else 1");
    if (!has_fragments) {
        return;
    }
    std::string rule = fmt::format("{} != 'fragments' or {} % {} == 0", k_parallel_loops, fragments.term, threads.term);
    if (own == "fragments" && fragments.own % threads.own != 0) {
        rule += fmt::format(" or ({} == {} and {} == {})", fragments.term, fragments.own, threads.term, threads.own);
    }
    builder.require(rule, "Threads share the fragments evenly.");
}

void limit_to_cpus(SpaceBuilder& builder, const Count& ranks, const Count& threads, std::int64_t cpus)
{
    if (ranks.own > cpus) {
        builder.note(
            fmt::format("the domain needs {} ranks and there are {} CPUs: tune it on a larger machine, and give "
                        "its number with --cpus",
                        ranks.own, cpus));
    }
    if (builder.is_defined(ranks.term) || (builder.is_defined(threads.term) && ranks.own > 1)) {
        builder.require(fmt::format("{} * {} <= {}", ranks.term, threads.term, std::max(cpus, ranks.own * threads.own)),
                        "Ranks and threads fit the CPUs.");
    }
}

} // namespace

void add_threads(SpaceBuilder& builder, const Decomposition& decomposition, std::int64_t cpus)
{
    const UserCase& user = builder.user();
    const std::string loops = own_loops(user);
    const std::int64_t own = loops == "dimensions" || loops == "fragments" ? user.value("omp_numThreads").integer() : 1;
    Count threads{std::to_string(own), own};
    const bool is_free = builder.are_free(
        {"omp_enabled", "omp_numThreads", "omp_parallelizeLoopOverFragments", k_over_dimensions}, "OpenMP");
    if (is_free && cpus < 2 && own == 1) {
        builder.note("OpenMP is not searched: there is one CPU");
        add_loop_choice(builder, false, false);
    } else if (is_free) {
        threads.term = "_threads";
        add_openmp(builder, decomposition.fragments, threads, cpus);
    }
    limit_to_cpus(builder, decomposition.ranks, threads, cpus);
}

} // namespace lamarck::problems
