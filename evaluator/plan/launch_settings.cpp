#include "evaluator/plan/launch_settings.hpp"

#include "evaluator/placement/huge_pages.hpp"
#include "evaluator/placement/places.hpp"
#include "evaluator/plan/launcher.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace lamarck::evaluator {
using problems::Assignment;
namespace {

/// Prefixes of OpenMP variables that affect neither the number nor the placement of threads, and so may stay set.
constexpr std::array<std::string_view, 13> k_harmless{
    "OMP_SCHEDULE",     "OMP_WAIT_POLICY",       "OMP_DISPLAY_",       "OMP_AFFINITY_FORMAT",
    "OMP_CANCELLATION", "OMP_ALLOCATOR",         "OMP_TARGET_OFFLOAD", "OMP_DEFAULT_DEVICE",
    "OMP_TOOL",         "OMP_MAX_TASK_PRIORITY", "KMP_WARNINGS",       "KMP_DUPLICATE_LIB_OK",
    "KMP_SETTINGS"};

enum class Where { here, elsewhere };

bool is_openmp(std::string_view name)
{
    return name.starts_with("OMP_") || name.starts_with("KMP_") || name.starts_with("GOMP_");
}

bool is_stack_size(std::string_view name)
{
    return is_openmp(name) && name.ends_with("_STACKSIZE");
}

template <typename Test>
bool names_any(const StagePlan& plan, Test test)
{
    return std::any_of(plan.variables.begin(), plan.variables.end(), [&](const auto& one) { return test(one.first); });
}

bool could_override(const std::string& name, const StagePlan& plan)
{
    if (!is_openmp(name) || names_any(plan, [&](const std::string& own) { return own == name; })) {
        return false;
    }
    // Programs crash with too small a stack, so an inherited size is unset only if the stage sets its own.
    return is_stack_size(name) ? names_any(plan, is_stack_size)
                               : std::none_of(k_harmless.begin(), k_harmless.end(),
                                              [&](std::string_view start) { return name.starts_with(start); });
}

void unset_overriding(StagePlan& plan, const Environment& inherited, bool is_launched)
{
    if (!plan.stage->placement && !names_any(plan, is_openmp)) {
        return;
    }
    std::set<std::string> names;
    for (const std::string& entry : inherited) {
        names.insert(entry.substr(0, entry.find('=')));
    }
    // What a launcher or a remote login sets cannot be seen from here.
    if (is_launched) {
        names.insert(problems::placement_variables().begin(), problems::placement_variables().end());
    }
    std::erase_if(names, [&](const std::string& name) { return !could_override(name, plan); });
    for (const std::string& name : names) {
        plan.variables.emplace_back(name, std::nullopt);
    }
}

std::string text_or(const std::optional<problems::Template>& text, const Assignment& values, const char* fallback)
{
    return text ? text->render(values).value_or(fallback) : fallback;
}

/// Explicit places are the one form that libgomp, libomp and Intel's runtime all obey.
void add_placement(StagePlan& plan, const problems::Placement& placement, const Assignment& values,
                   const Topology& topology)
{
    const ThreadLayout layout{problems::parse_count(text_or(placement.cores, values, "all")),
                              problems::parse_count(text_or(placement.threads_per_core, values, "all")),
                              problems::parse_policy(text_or(placement.policy, values, "balanced"))};
    const std::vector<unsigned> cpus = place_threads(topology, layout);
    const bool is_bound = layout.policy != problems::Policy::none;
    if (is_bound || cpus.size() != place_threads(topology, {}).size()) {
        plan.variables.emplace_back("OMP_NUM_THREADS", std::to_string(cpus.size()));
    }
    if (is_bound) {
        plan.variables.emplace_back("OMP_PLACES", format_places(cpus));
        plan.variables.emplace_back("OMP_PROC_BIND", "close");
    }
}

void add_huge_pages(StagePlan& plan, problems::HugePages kind, const Environment& inherited, Where where)
{
    static const HugePageSupport k_support = find_huge_page_support();
    if (const std::string obstacle = k_support.obstacle(kind); where == Where::here && !obstacle.empty()) {
        throw support::InputError(obstacle);
    }
    const std::string name = "GLIBC_TUNABLES";
    auto before = where == Where::here ? get_variable(inherited, name) : std::nullopt;
    for (const auto& [variable, value] : plan.variables) {
        before = variable == name ? value : before;
    }
    if (const std::string after = with_huge_pages(before.value_or(""), kind); after != before.value_or("")) {
        std::erase_if(plan.variables, [&](const auto& variable) { return variable.first == name; });
        plan.variables.emplace_back(name, after.empty() ? std::nullopt : std::optional(after));
    }
}

} // namespace

void add_launch_settings(StagePlan& plan, const Assignment& values, const Environment& inherited)
{
    const problems::Stage& stage = *plan.stage;
    const bool is_launched =
        stage.launcher && !plan.arguments.empty() && !render_arguments(stage.launcher->prefix, values).empty();
    const bool is_remote = is_launched && stage.launcher->form == problems::Launcher::Form::shell;
    const Topology* topology = stage.placement ? &usable_topology() : nullptr;
    try {
        if (stage.nodes) {
            plan.nodes = problems::parse_node_count(text_or(stage.nodes, values, "1"));
            plan.variables.emplace_back("LAMARCK_NODES", std::to_string(*plan.nodes));
        }
        if (stage.placement) {
            add_placement(plan, *stage.placement, values, *topology);
        }
        if (stage.huge_pages) {
            add_huge_pages(plan, problems::parse_huge_pages(text_or(stage.huge_pages, values, "off")), inherited,
                           is_remote ? Where::elsewhere : Where::here);
        }
    } catch (const support::InputError& error) {
        // Other configurations may fit the machine, so this is the failure of one and not the end of the search.
        plan.arguments = {"/bin/sh", "-c", R"(printf "%s\n" "$0" >&2; exit 1)", error.what()};
        return;
    }
    unset_overriding(plan, inherited, is_launched);
    if (is_launched) {
        apply_launcher(*stage.launcher, values, plan);
    }
}

} // namespace lamarck::evaluator
