#include "tools/roofline/ceilings/probe.hpp"

#include "evaluator/machine.hpp"
#include "evaluator/placement/topology.hpp"
#include "support/clock.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"
#include "tools/roofline/ceilings/loops.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <memory>
#include <thread>

#include <fmt/core.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

namespace lamarck::tools::roofline {
namespace {

constexpr double k_seconds_per_probe = 0.5;
constexpr int k_fewest_tries = 4;
constexpr std::size_t k_rounds_per_try = 8'000'000;

/// Several times the most cache that a core has to itself on any current CPU.
constexpr std::uint64_t k_least_bytes_per_thread = 64U << 20U;
constexpr std::uint64_t k_least_probe_bytes = 256U << 20U;
constexpr std::size_t k_huge_page = 2U << 20U;

/// One hardware thread of each core comes before any second one.
std::vector<unsigned> probe_cpus(std::optional<std::size_t> threads)
{
    const std::vector<evaluator::Core> cores = evaluator::usable_topology().cores();
    const std::size_t count = threads.value_or(cores.size());
    std::vector<unsigned> cpus;
    const std::size_t used = std::min(count, cores.size());
    for (std::size_t level = 0; level < count; ++level) {
        for (std::size_t position = 0; position < used && cpus.size() < count; ++position) {
            if (const evaluator::Core& core = cores[position * cores.size() / used]; level < core.size()) {
                cpus.push_back(core[level]);
            }
        }
    }
    if (cpus.size() < count) {
        throw support::InputError(fmt::format("--threads cannot be {}: this process may use only {}", count,
                                              support::count_of(cpus.size(), "CPU")));
    }
    return cpus;
}

/// The seconds until all have finished. `work` gets the thread's number.
double run_on_cpus(const std::vector<unsigned>& cpus, const std::function<double(std::size_t)>& work)
{
    const support::Stopwatch watch;
    std::vector<std::jthread> threads;
    threads.reserve(cpus.size());
    for (std::size_t thread = 0; thread < cpus.size(); ++thread) {
        threads.emplace_back([&, thread] {
            cpu_set_t set;
            CPU_ZERO(&set);
            CPU_SET(cpus[thread], &set);
            ::sched_setaffinity(0, sizeof set, &set);
            [[maybe_unused]] const volatile double kept = work(thread);
        });
    }
    threads.clear();
    return watch.seconds();
}

/// The best rate of several tries, in calls of `step` per second and thread. A try is long enough to make up for
/// starting the threads.
double best_rate(const std::vector<unsigned>& cpus, const std::function<double(std::size_t)>& step)
{
    const std::size_t repeats = 1 + cpus.size() / 8;
    const auto work = [&](std::size_t thread) {
        double sum = 0;
        for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
            sum += step(thread);
        }
        return sum;
    };
    double best = 0;
    const support::Stopwatch watch;
    for (int tries = 0; tries < k_fewest_tries || watch.seconds() < k_seconds_per_probe; ++tries) {
        best = std::max(best, static_cast<double>(repeats) / run_on_cpus(cpus, work));
    }
    return best;
}

std::size_t probe_bytes_per_thread(std::size_t threads)
{
    std::uint64_t total = std::max(k_least_probe_bytes, threads * k_least_bytes_per_thread);
#ifdef _SC_LEVEL3_CACHE_SIZE
    total = std::max<std::uint64_t>(total, 4 * std::max(0L, ::sysconf(_SC_LEVEL3_CACHE_SIZE)));
#endif
    return std::max<std::size_t>(1, std::min(total, evaluator::usable_memory() / 3) / threads / k_huge_page) *
           k_huge_page;
}

} // namespace

MeasuredCeiling measure_peak_flops(std::optional<std::size_t> threads, Precision precision)
{
    const std::vector<unsigned> cpus = probe_cpus(threads);
    const ProbeLoops loops = supported_probe_loops().front();
    const bool is_single = precision == Precision::single_precision;
    const auto compute = is_single ? loops.compute_single : loops.compute_double;
    const std::size_t flops = cpus.size() * k_rounds_per_try * loops.flops_per_round * (is_single ? 2 : 1);
    return {static_cast<double>(flops) * best_rate(cpus, [&](std::size_t) { return compute(k_rounds_per_try); }),
            fmt::format("measured with {}, {}, {} precision", support::count_of(cpus.size(), "thread"),
                        loops.instructions, is_single ? "single" : "double")};
}

MeasuredCeiling measure_memory_bandwidth(std::optional<std::size_t> threads)
{
    const std::vector<unsigned> cpus = probe_cpus(threads);
    const ProbeLoops loops = supported_probe_loops().front();
    const std::size_t bytes = probe_bytes_per_thread(cpus.size());
    const std::size_t total = bytes * cpus.size();
    const std::unique_ptr<double, decltype(&std::free)> memory(
        static_cast<double*>(std::aligned_alloc(k_huge_page, total)), &std::free);
    if (!memory) {
        throw support::Failure("there is no room to measure the bandwidth on " + support::format_bytes(total));
    }
    ::madvise(memory.get(), total, MADV_HUGEPAGE);
    // The arrays are a little short, so that their elements do not fall into the same cache sets.
    const std::size_t length = bytes / sizeof(double) / 2 - 17 * ProbeLoops::k_granule;
    const auto array = [&](std::size_t thread, std::size_t which) {
        return std::span(memory.get() + thread * (bytes / sizeof(double)) + which * length, length);
    };
    // The thread that first writes a page gets it in its own part of the memory.
    run_on_cpus(cpus, [&](std::size_t thread) { return *(std::fill_n(array(thread, 0).data(), 2 * length, 1.0) - 1); });
    const auto rate_of = [&](auto loop) {
        return best_rate(cpus, [&](std::size_t thread) { return loop(array(thread, 0), array(thread, 1)); });
    };
    const double reading = 2 * rate_of(loops.read);
    const double updating = 3 * rate_of(loops.update);
    return {std::max(reading, updating) * static_cast<double>(length * sizeof(double) * cpus.size()),
            fmt::format("measured with {}, {} {}", support::count_of(cpus.size(), "thread"),
                        reading > updating ? "reading" : "updating", support::format_bytes(total))};
}

} // namespace lamarck::tools::roofline
