#include "tools/flags/space.hpp"

#include "evaluator/machine.hpp"
#include "evaluator/placement/huge_pages.hpp"
#include "evaluator/placement/places.hpp"
#include "support/text.hpp"
#include "tools/flags/other_compilers.hpp"
#include "tools/flags/probe.hpp"
#include "tools/project/stage_json.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::tools::flags {
using namespace project;
using evaluator::Topology;
using problems::Policy;
using support::Json;
namespace {

constexpr const char* k_default = "default";

/// A flag without its value: the same for `-march=a` and `-march=b`, or `-fplt` and `-fno-plt`.
std::string flag_name(const std::string& flag)
{
    return support::replace_all(flag.substr(0, flag.rfind('=')), "no-", "");
}

std::vector<FlagGroup> suitable_groups(const Request& request, Family family, const Words& given, bool is_fused)
{
    using enum FlagGroup::Use;
    const bool is_one_source = request.sources.size() == 1;
    std::set<FlagGroup::Use> uses{always, is_one_source ? one_source : many_sources,
                                  is_fused || request.allows_fast_math ? fused_math : exact_math};
    if (request.allows_fast_math) {
        uses.insert(fast_math);
    }
    std::vector<FlagGroup> groups = catalogue(family);
    std::erase_if(groups, [&](const FlagGroup& group) { return !uses.contains(group.use); });
    Words fixed_names = support::split_words(request.fixed_flags);
    std::transform(fixed_names.begin(), fixed_names.end(), fixed_names.begin(), flag_name);
    for (FlagGroup& group : groups) {
        std::erase_if(group.values, [&](const std::string& value) {
            const Words flags = support::split_words(value);
            return support::is_among(flag_name(flags.at(flags.front() == "-mllvm" ? 1 : 0)), fixed_names) ||
                   std::all_of(flags.begin(), flags.end(),
                               [&](const auto& flag) { return support::is_among(flag, given); });
        });
    }
    return groups;
}

/// The level is replaced and not overridden, so that the result does not read `-O2 -O3`.
void add_level(SearchSpace& space, Words baseline, const std::string& fixed, bool is_overridden)
{
    const auto is_level = [](const std::string& flag) { return flag.starts_with("-O"); };
    const auto last = std::find_if(baseline.rbegin(), baseline.rend(), is_level);
    const std::string level = last != baseline.rend() ? *last : "";
    std::erase_if(baseline, is_level);
    // Leaving -Ofast would change floating-point results.
    Words levels = level == "-Ofast" || is_overridden ? Words() : Words{"-O2", "-O3"};
    std::erase(levels, level);
    const Words values = Words{level.empty() ? k_default : level} + levels;
    space.add("level", Json::Array(values.begin(), values.end()));
    space.flags = levels.empty()  ? as_constant(level)
                  : level.empty() ? "('' if level == 'default' else level)"
                                  : "level";
    if (const Words rest = baseline + support::split_words(fixed); !rest.empty()) {
        space.flags += " + " + as_constant(" " + support::join(rest, " "));
    }
}

/// `when` is the condition for its compiler; empty if there is only one.
void add_flag_group(SearchSpace& space, const FlagGroup& group, const std::string& prefix, std::string when)
{
    const std::string name = prefix + group.name;
    Json::Array values{Json(k_default)};
    values.insert(values.end(), group.values.begin(), group.values.end());
    // If the group that it needs was dropped, the baseline may already have those flags, so no condition is set.
    const bool has_need = !group.needs.empty() && space.parameters.find(prefix + group.needs) != nullptr;
    when = has_need ? fmt::format("{}{} not in [None, 'default']", prefix, group.needs) : when;
    space.parameters.set(name, when.empty() ? Json(values) : Json::object({{"values", values}, {"when", when}}));
    if (!has_need && prefix.empty()) {
        space.baseline.set(name, k_default);
    }
    space.flags += fmt::format(" + ('' if {0} in [None, 'default'] else ' ' + {0})", name);
}

ProbeResult probe_groups(const Request& request, const Compiler& compiler, bool is_other_compiler, ScratchDir& scratch)
{
    const Words baseline = support::split_words(request.baseline_flags);
    const Words given = baseline + support::split_words(request.fixed_flags);
    // Of the fixed flags only those for the processor matter to the probe. Others may name files, or cause warnings.
    Words target = given;
    std::erase_if(target, [](const std::string& flag) {
        return (!flag.starts_with("-m") && !flag.starts_with("-x")) || flag == "-mllvm" || flag == "-x";
    });
    std::vector<FlagGroup> groups =
        suitable_groups(request, compiler.family, given, has_fused_math(scratch, compiler, target));
    // A budget of a few dozen builds cannot cover all flags of two compilers, so the others get only the main ones.
    std::erase_if(groups, [&](const FlagGroup& group) {
        return is_other_compiler && !support::is_among(group.name, {"arch", "vector_width", "unroll", "lto", "math"});
    });
    return probe(scratch, compiler, baseline + Words{"-O3"} + target, std::move(groups));
}

void add_compiler_choice(SearchSpace& space, ProgramSetup& setup, ScratchDir& scratch)
{
    Json::Array names;
    for (const Compiler& compiler : setup.compilers()) {
        names.emplace_back(compiler.name());
        space.versions.push_back(version_macro(scratch, compiler));
    }
    std::erase(space.versions, "");
    space.add("compiler", std::move(names));
    for (const Compiler& other :
         support::contains(setup.build.dump(), "{compiler*}") ? std::vector<Compiler>() : setup.other_compilers) {
        for (const auto& [name, value] : variables_for(other)) {
            const auto inherited = evaluator::get_variable(evaluator::current_environment(), name);
            const Json* earlier = space.derived.find("_" + name);
            space.derived.set("_" + name,
                              fmt::format("{} if compiler == {} else {}", as_constant(value), as_constant(other.name()),
                                          earlier != nullptr ? *earlier->as<std::string>()
                                          : inherited        ? as_constant(*inherited)
                                                             : "None"));
            set_stage_variable(setup.build, name, "{_" + name + "}");
        }
    }
}

/// In descending order: the whole machine, its quarters, one socket, the fast cores, and one. None exceeds a CPU quota.
std::vector<std::size_t> core_counts(const Topology& topology)
{
    const std::size_t all = topology.cores().size();
    std::set<std::size_t> counts{all, (3 * all + 3) / 4, (all + 1) / 2, (all + 3) / 4, all - (all <= 4 ? 1 : 0), 1};
    const Topology* shared = &topology;
    while (shared->parts.size() == 1) {
        shared = &shared->parts.front();
    }
    counts.insert(shared->parts.empty() ? 1 : shared->parts.front().cores().size());
    counts.insert(topology.fast_cores.size());
    if (const std::size_t quota = evaluator::usable_cpus(); quota < evaluator::allowed_cpus() && quota < all) {
        counts.erase(counts.upper_bound(quota), counts.end());
        counts.insert(quota);
    }
    counts.erase(0);
    return {counts.rbegin(), counts.rend()};
}

/// Threads per core, in descending order. If cores differ, the first entry is empty and means all threads of each.
std::vector<std::optional<std::size_t>> thread_counts(const Topology& topology)
{
    std::set<std::size_t> sizes;
    for (const evaluator::Core& core : topology.cores()) {
        sizes.insert(core.size());
    }
    std::vector<std::optional<std::size_t>> counts(sizes.size() > 1 ? 1 : 0);
    for (std::size_t count = *sizes.begin(); count > 0; --count) {
        counts.emplace_back(count);
    }
    return counts;
}

Json::Array distinct_policies(const Topology& topology)
{
    Json::Array names;
    if (evaluator::place_threads(topology, {}).size() > 1) {
        names.emplace_back("none");
    }
    std::set<std::vector<std::vector<unsigned>>> seen;
    for (const Policy policy : {Policy::balanced, Policy::scatter, Policy::compact}) {
        std::vector<std::vector<unsigned>> places;
        for (const std::size_t cores : core_counts(topology)) {
            for (const auto threads : thread_counts(topology)) {
                places.push_back(evaluator::place_threads(topology, {cores, threads, policy}));
            }
        }
        if (seen.insert(places).second) {
            names.emplace_back(problems::policy_names()[static_cast<std::size_t>(policy)]);
        }
    }
    return names;
}

} // namespace

void SearchSpace::add(const std::string& name, Json::Array values)
{
    if (values.size() > 1) {
        baseline.set(name, values.front());
        parameters.set(name, std::move(values));
    }
}

std::string as_constant(std::string_view text)
{
    return "'" + support::replace_all(support::replace_all(text, "\\", "\\\\"), "'", "\\'") + "'";
}

void add_compiler_flags(SearchSpace& space, const Request& request, ProgramSetup& setup, ScratchDir& scratch,
                        search::Listener& listener)
{
    if (!setup.other_compilers.empty()) {
        add_compiler_choice(space, setup, scratch);
    }
    add_level(space, support::split_words(request.baseline_flags), request.sources.empty() ? request.fixed_flags : "",
              !setup.later_level.empty());
    for (const Compiler& compiler : setup.compilers()) {
        const std::string prefix = parameter_prefix(setup, compiler);
        const ProbeResult probed = probe_groups(request, compiler, !prefix.empty(), scratch);
        for (const FlagGroup& group : probed.groups) {
            add_flag_group(space, group, prefix,
                           setup.other_compilers.empty() ? "" : "compiler == " + as_constant(compiler.name()));
        }
        Words rejected = probed.rejected;
        std::erase_if(rejected, [](const std::string& value) { return value.starts_with("-mcpu="); });
        const std::size_t choices = probed.groups.size() + (space.parameters.find("level") != nullptr ? 1 : 0);
        listener.on_note(fmt::format("{}: {} of flags{}{}.", compiler.version, support::count_of(choices, "choice"),
                                     rejected.empty() ? "" : "; it does not take ", support::join(rejected, ", ")));
    }
}

std::string parameter_prefix(const ProgramSetup& setup, const Compiler& compiler)
{
    if (compiler.command == setup.compiler.command) {
        return "";
    }
    std::string name =
        support::replace_all(std::filesystem::path(compiler.command.back()).filename().native(), "++", "xx");
    std::replace_if(
        name.begin(), name.end(), [](char c) { return !support::is_name_part(c); }, '_');
    // Two may differ only in their folders.
    const auto other = std::find_if(setup.other_compilers.begin(), setup.other_compilers.end(),
                                    [&](const Compiler& one) { return one.command == compiler.command; });
    return name + (other == setup.other_compilers.begin()
                       ? "_"
                       : fmt::format("{}_", other - setup.other_compilers.begin() + 1));
}

void add_allocators(SearchSpace& space, ProgramSetup& setup, ScratchDir& scratch)
{
    if (!setup.uses_heap || evaluator::get_variable(evaluator::current_environment(), "LD_PRELOAD")) {
        return;
    }
    Json::Array libraries{Json(k_default)};
    for (const std::string name : {"libjemalloc.so.2", "libtcmalloc_minimal.so.4", "libmimalloc.so.2",
                                   "libmimalloc.so.3", "libtbbmalloc_proxy.so.2"}) {
        // The loader complains of one that it cannot find, and goes on.
        if (const auto result = scratch.run({"env", "LD_PRELOAD=" + name, "true"}, scratch.fresh("probe"));
            result.succeeded() && result.err.empty()) {
            libraries.emplace_back(name);
        }
    }
    if (libraries.size() > 1) {
        space.add("allocator", std::move(libraries));
        space.derived.set("_preload", "None if allocator == 'default' else allocator");
        set_stage_variable(setup.run, "LD_PRELOAD", "{_preload}");
    }
}

void add_threads(SearchSpace& space, Json& run)
{
    const Topology& topology = evaluator::usable_topology();
    Json placement = Json::object({{"policy", "none"}});
    const auto offer = [&](const char* key, const std::string& name, const Json::Array& values) {
        if (values.size() > 1) {
            space.add(name, values);
            space.varies_threads = true;
            placement.set(key, "{" + name + "}");
        }
    };
    const std::vector<std::size_t> cores = core_counts(topology);
    Json::Array threads;
    for (const auto count : thread_counts(topology)) {
        threads.push_back(count ? Json(*count) : Json("all"));
    }
    if (cores.size() == 1 && topology.cores().size() > 1) {
        placement.set("cores", cores.front());
    }
    offer("cores", "cores", Json::Array(cores.begin(), cores.end()));
    offer("threads_per_core", "threads_per_core", threads);
    offer("policy", "affinity", distinct_policies(topology));
    run.set("placement", std::move(placement));
}

void add_huge_pages(SearchSpace& space, Json& run)
{
    const evaluator::HugePageSupport machine = evaluator::find_huge_page_support();
    Json::Array kinds{Json("off")};
    if (machine.has_tunable && machine.transparent == evaluator::HugePageSupport::Transparent::on_request) {
        kinds.emplace_back("transparent");
    }
    if (machine.has_tunable && machine.has_reserved) {
        kinds.emplace_back("reserved");
    }
    if (kinds.size() > 1) {
        space.add("huge_pages", kinds);
        run.set("huge_pages", "{huge_pages}");
    }
}

} // namespace lamarck::tools::flags
