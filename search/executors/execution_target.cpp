#include "search/executors/execution_target.hpp"

#include "evaluator/cluster/node_probe.hpp"
#include "evaluator/meters/availability.hpp"
#include "problems/placement.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::search {
using evaluator::Node;
using evaluator::ProbedNode;
using evaluator::ResolvedProblem;
using support::count_of;
using support::in_quotes;
namespace {

constexpr std::string_view k_without_slurm = "To run on this machine instead, give --no-slurm or unset SLURM_JOB_ID";
constexpr std::string_view k_none_to_spare = "--spare-node leaves no node to evaluate on; allocate at least two";

/// A number that depends on the configuration is judged when it has a value.
void require_enough_nodes(const ResolvedProblem& resolved, std::size_t nodes, std::size_t spared)
{
    for (const problems::Stage& stage : resolved.procedure.stages) {
        const auto text = stage.nodes ? stage.nodes->render(resolved.problem.space.fixed()) : std::nullopt;
        if (text && problems::parse_node_count(*text) > std::max<std::size_t>(1, nodes)) {
            throw support::InputError(fmt::format(
                "{}: stage {} takes {} nodes, and there {}; start the search with `lamarck submit --nodes {}` or more",
                resolved.problem.definition.file.string(), in_quotes(stage.name), *text,
                nodes == 0 ? "is only this machine" : fmt::format("{} only {}", nodes == 1 ? "is" : "are", nodes),
                problems::parse_node_count(*text) + spared));
        }
    }
}

void require_shareable(const ResolvedProblem& resolved)
{
    const auto is_energy = [](const problems::MetricSource& metric) {
        return std::holds_alternative<problems::MetricSource::Energy>(metric.from);
    };
    for (const problems::Stage& stage : resolved.procedure.stages) {
        if (stage.nodes || std::any_of(stage.metrics.begin(), stage.metrics.end(), is_energy)) {
            throw support::InputError(fmt::format("{}: stage {} needs whole nodes, since it {}; leave out "
                                                  "--runs-per-node",
                                                  resolved.problem.definition.file.string(), in_quotes(stage.name),
                                                  stage.nodes ? R"(has "nodes")" : "measures energy"));
        }
    }
}

/// Our own node comes last, so that what runs alone, as the confirmation does, runs elsewhere.
std::vector<Node> nodes_to_probe(const results::NodeUse& use)
{
    std::vector<Node> nodes;
    try {
        nodes = evaluator::allocated_nodes();
    } catch (const support::Failure& failure) {
        throw support::Failure(fmt::format("cannot tell the nodes of Slurm job {}: {}. {}",
                                           evaluator::slurm_job().value_or(""), failure.what(), k_without_slurm));
    }
    if (const auto own = std::find_if(nodes.begin(), nodes.end(), evaluator::is_own_node); own != nodes.end()) {
        std::rotate(own, own + 1, nodes.end());
        nodes.resize(nodes.size() - (use.spares_own_node ? 1 : 0));
    }
    if (nodes.empty()) {
        throw support::InputError(std::string(k_none_to_spare));
    }
    return nodes;
}

const evaluator::Machine& typical_machine(const std::vector<ProbedNode>& surveyed, const std::string& wanted)
{
    std::map<std::string, std::size_t> counts;
    for (const ProbedNode& one : surveyed) {
        counts[one.machine ? one.machine->platform() : ""] += one.machine ? 1 : 0;
    }
    const auto rank = [&](const ProbedNode& one) {
        const std::string platform = one.machine ? one.machine->platform() : "";
        return std::pair(one.machine && platform == wanted, counts[platform]);
    };
    const ProbedNode& typical = *std::max_element(surveyed.begin(), surveyed.end(),
                                                  [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
    if (!typical.machine) {
        throw support::Failure(fmt::format("no step can be started in Slurm job {}; on {}, {}. {}",
                                           evaluator::slurm_job().value_or(""), typical.node.name, typical.fault,
                                           k_without_slurm));
    }
    return *typical.machine;
}

void move_to_nodes(ResolvedProblem& resolved, const ExecutionTarget& request, SearchContext context)
{
    const std::size_t runs = request.use.runs_per_node;
    if (runs > 1) {
        require_shareable(resolved);
    }
    if (!evaluator::can_steps_overlap()) {
        throw support::Failure(fmt::format(
            "before Slurm 22.05, the steps of a job can wait for each other for ever. {}", k_without_slurm));
    }
    const std::vector<ProbedNode> surveyed = evaluator::probe_nodes(
        nodes_to_probe(request.use), {resolved.problem, resolved.provenance.inputs, request.work_dir, runs},
        context.interrupt);
    resolved.machine = typical_machine(surveyed, request.platform);
    // Who names the platform vouches for the nodes being alike.
    const bool is_named = resolved.problem.aspects.contains("platform");
    resolved.provenance.platform = is_named ? resolved.provenance.platform : resolved.machine.platform();
    for (const ProbedNode& one : surveyed) {
        if (one.machine && (is_named || one.machine->platform() == resolved.provenance.platform)) {
            resolved.nodes.push_back(one.node);
            resolved.machine.nodes.push_back(one.node.name);
        } else {
            context.listener.on_note(fmt::format(
                "Node {} is left out: {}", one.node.name,
                one.machine ? "its times would not be comparable, since it is " + one.machine->platform() : one.fault));
        }
    }
    context.listener.on_note(fmt::format("Slurm job {}: evaluating on {}, {} to a node.",
                                         evaluator::slurm_job().value_or(""), count_of(resolved.nodes.size(), "node"),
                                         count_of(runs, "timed run")));
}

} // namespace

void choose_target(ResolvedProblem& resolved, const ExecutionTarget& request, SearchContext context)
{
    if (evaluator::slurm_job() && !request.use.is_off && !resolved.procedure.stages.empty()) {
        move_to_nodes(resolved, request, context);
    } else {
        evaluator::require_meters(resolved.problem, resolved.procedure);
    }
    require_enough_nodes(resolved, resolved.nodes.size(), request.use.spares_own_node ? 1 : 0);
}

void require_fit(const ResolvedProblem& resolved, const results::NodeUse& use, std::size_t job_nodes)
{
    if (use.is_off || resolved.procedure.stages.empty()) {
        return;
    }
    const std::size_t spared = use.spares_own_node ? 1 : 0;
    if (job_nodes <= spared) {
        throw support::InputError(std::string(k_none_to_spare));
    }
    if (use.runs_per_node > 1) {
        require_shareable(resolved);
    }
    require_enough_nodes(resolved, job_nodes - spared, spared);
}

void fit_jobs(results::Plan& plan, const ResolvedProblem& resolved)
{
    if (plan.nodes.raises_jobs) {
        plan.jobs = std::max(plan.jobs, resolved.nodes.size() * plan.nodes.runs_per_node);
    }
}

} // namespace lamarck::search
