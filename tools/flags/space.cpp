#include "tools/flags/space.hpp"

#include "evaluator/placement/huge_pages.hpp"
#include "evaluator/placement/places.hpp"
#include "support/text.hpp"
#include "tools/flags/other_compilers.hpp"
#include "tools/flags/probe.hpp"
#include "tools/flags/request.hpp"
#include "tools/project/stage_json.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::tools::flags {
using evaluator::Topology;
using problems::Policy;
using project::Compiler;
using project::is_among;
using project::ScratchDir;
using project::Words;
using support::Json;
namespace {

constexpr const char* k_default = "default";

/// What a flag decides, whichever way: the same for `-march=a` and `-march=b`, or `-fplt` and `-fno-plt`.
std::string topic_of(const std::string& flag)
{
    return support::replace_all(flag.substr(0, flag.rfind('=')), "no-", "");
}

std::vector<FlagGroup> suitable_knobs(const Request& request, project::Family family, const Words& given, bool is_fused)
{
    using enum FlagGroup::Use;
    const bool is_one_source = request.sources.size() == 1;
    std::set<FlagGroup::Use> uses{always, is_one_source ? one_source : many_sources,
                                  is_fused || request.allows_fast_math ? fused_math : exact_math};
    if (request.allows_fast_math) {
        uses.insert(fast_math);
    }
    std::vector<FlagGroup> knobs = catalogue(family);
    std::erase_if(knobs, [&](const FlagGroup& group) { return !uses.contains(group.use); });
    Words settled = support::split_words(request.fixed_flags);
    std::transform(settled.begin(), settled.end(), settled.begin(), topic_of);
    for (FlagGroup& group : knobs) {
        std::erase_if(group.values, [&](const std::string& value) {
            const Words flags = support::split_words(value);
            return is_among(topic_of(flags.at(flags.front() == "-mllvm" ? 1 : 0)), settled) ||
                   std::all_of(flags.begin(), flags.end(), [&](const auto& flag) { return is_among(flag, given); });
        });
    }
    return knobs;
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
    // Where the knob that it needs is gone, the baseline's flags may stand in for that.
    const bool has_need = !group.needs.empty() && space.parameters.find(prefix + group.needs) != nullptr;
    when = has_need ? fmt::format("{}{} not in [None, 'default']", prefix, group.needs) : when;
    space.parameters.set(name, when.empty() ? Json(values) : Json::object({{"values", values}, {"when", when}}));
    if (!has_need && prefix.empty()) {
        space.baseline.set(name, k_default);
    }
    space.flags += fmt::format(" + ('' if {0} in [None, 'default'] else ' ' + {0})", name);
}

Probed probe_knobs(const Request& request, const Compiler& compiler, bool is_rival, ScratchDir& bench)
{
    const Words baseline = support::split_words(request.baseline_flags);
    const Words given = baseline + support::split_words(request.fixed_flags);
    // Of the fixed flags only those for the processor bear on the probe. Others may name files, or warn of its source.
    Words target = given;
    std::erase_if(target, [](const std::string& flag) {
        return (!flag.starts_with("-m") && !flag.starts_with("-x")) || flag == "-mllvm" || flag == "-x";
    });
    std::vector<FlagGroup> knobs =
        suitable_knobs(request, compiler.family, given, project::has_fused_math(bench, compiler, target));
    // A budget of some dozen builds does not stretch to the finer points of two compilers.
    std::erase_if(knobs, [&](const FlagGroup& group) {
        return is_rival && !is_among(group.name, {"arch", "vector_width", "unroll", "lto", "math"});
    });
    return probe(bench, compiler, baseline + Words{"-O3"} + target, std::move(knobs));
}

void add_compiler_choice(SearchSpace& space, Project& project, ScratchDir& bench)
{
    Json::Array names;
    for (const Compiler& compiler : project.compilers()) {
        names.emplace_back(compiler.name());
        space.versions.push_back(project::version_macro(bench, compiler));
    }
    std::erase(space.versions, "");
    space.add("compiler", std::move(names));
    for (const Compiler& rival :
         support::contains(project.build.dump(), "{compiler*}") ? std::vector<Compiler>() : project.rivals) {
        for (const auto& [name, value] : variables_for(rival)) {
            const auto inherited = evaluator::get_variable(evaluator::current_environment(), name);
            const Json* earlier = space.derived.find("_" + name);
            space.derived.set("_" + name,
                              fmt::format("{} if compiler == {} else {}", as_constant(value), as_constant(rival.name()),
                                          earlier != nullptr ? *earlier->as<std::string>()
                                          : inherited        ? as_constant(*inherited)
                                                             : "None"));
            set_stage_variable(project.build, name, "{_" + name + "}");
        }
    }
}

/// Most first: the whole machine, its quarters, each number of whole sockets, and one.
std::vector<std::size_t> core_counts(const Topology& topology)
{
    const std::size_t all = topology.cores().size();
    std::set<std::size_t> counts{all, (3 * all + 3) / 4, (all + 1) / 2, (all + 3) / 4, all - (all <= 4 ? 1 : 0), 1};
    const Topology* shared = &topology;
    while (shared->parts.size() == 1) {
        shared = &shared->parts.front();
    }
    counts.insert(shared->parts.empty() ? 1 : shared->parts.front().cores().size());
    counts.erase(0);
    return {counts.rbegin(), counts.rend()};
}

/// Most first. Where cores differ, nothing stands for all that each has.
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

void add_compiler_flags(SearchSpace& space, const Request& request, Project& project, ScratchDir& bench,
                        search::Listener& listener)
{
    if (!project.rivals.empty()) {
        add_compiler_choice(space, project, bench);
    }
    add_level(space, support::split_words(request.baseline_flags), request.sources.empty() ? request.fixed_flags : "",
              !project.later_level.empty());
    for (const Compiler& compiler : project.compilers()) {
        const std::string prefix = parameter_prefix(project, compiler);
        const Probed probed = probe_knobs(request, compiler, !prefix.empty(), bench);
        for (const FlagGroup& group : probed.knobs) {
            add_flag_group(space, group, prefix,
                           project.rivals.empty() ? "" : "compiler == " + as_constant(compiler.name()));
        }
        Words rejected = probed.rejected;
        std::erase_if(rejected, [](const std::string& value) { return value.starts_with("-mcpu="); });
        const std::size_t choices = probed.knobs.size() + (space.parameters.find("level") != nullptr ? 1 : 0);
        listener.on_note(fmt::format("{}: {} of flags{}{}.", compiler.version, support::count_of(choices, "choice"),
                                     rejected.empty() ? "" : "; it does not take ", support::join(rejected, ", ")));
    }
}

std::string parameter_prefix(const Project& project, const Compiler& compiler)
{
    if (compiler.command == project.compiler.command) {
        return "";
    }
    std::string name =
        support::replace_all(std::filesystem::path(compiler.command.back()).filename().native(), "++", "xx");
    std::replace_if(
        name.begin(), name.end(), [](char c) { return !support::is_name_part(c); }, '_');
    // Two may differ only in their folders.
    const auto rival = std::find_if(project.rivals.begin(), project.rivals.end(),
                                    [&](const Compiler& one) { return one.command == compiler.command; });
    return name + (rival == project.rivals.begin() ? "_" : fmt::format("{}_", rival - project.rivals.begin() + 1));
}

void add_allocators(SearchSpace& space, Project& project, ScratchDir& bench)
{
    if (!project.uses_heap || evaluator::get_variable(evaluator::current_environment(), "LD_PRELOAD")) {
        return;
    }
    Json::Array libraries{Json(k_default)};
    for (const std::string name : {"libjemalloc.so.2", "libtcmalloc_minimal.so.4", "libmimalloc.so.2",
                                   "libmimalloc.so.3", "libtbbmalloc_proxy.so.2"}) {
        // The loader complains of one that it cannot find, and goes on.
        if (const auto result = bench.run({"env", "LD_PRELOAD=" + name, "true"}, bench.fresh("probe"));
            result.succeeded() && result.err.empty()) {
            libraries.emplace_back(name);
        }
    }
    if (libraries.size() > 1) {
        space.add("allocator", std::move(libraries));
        space.derived.set("_preload", "None if allocator == 'default' else allocator");
        set_stage_variable(project.run, "LD_PRELOAD", "{_preload}");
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
