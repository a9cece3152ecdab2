#include "search/status/best_result.hpp"

#include "analysis/pareto.hpp"
#include "models/summary.hpp"
#include "problems/file/problem_file.hpp"
#include "problems/units.hpp"
#include "results/changes.hpp"
#include "results/edited_problem.hpp"
#include "results/exchange/export.hpp"
#include "search/executors/checking_executor.hpp"
#include "search/monitors/drift_monitor.hpp"
#include "support/error.hpp"

#include <fmt/core.h>

namespace lamarck::search {
using results::Verdict;
using support::Json;
namespace {

Json interval_json(const std::optional<models::Interval>& interval)
{
    return interval ? Json(Json::Array{interval->low, interval->high}) : Json();
}

Json entrant_json(const Verdict::Entrant& entrant, const problems::Goal& goal)
{
    Json::Array values;
    for (const double cost : entrant.costs) {
        values.emplace_back(goal.cost_of(cost));
    }
    return Json::object({{"trial", entrant.trial ? Json(number_of(*entrant.trial)) : Json()},
                         {"failed", entrant.has_failed},
                         {"objective", entrant.has_failed ? Json() : Json(goal.cost_of(models::median(entrant.costs)))},
                         {"runs", std::move(values)},
                         {"outliers", Json::array_of(models::find_outliers(entrant.costs))},
                         {"speedup", entrant.speedup ? Json(entrant.speedup->estimate) : Json()},
                         {"interval", interval_json(entrant.speedup)},
                         {"significant", entrant.beats_reference},
                         {"tied", entrant.is_tied}});
}

Json node_speeds_json(const std::vector<analysis::NodeSpeed>& speeds)
{
    Json::Array list;
    for (const analysis::NodeSpeed& speed : speeds) {
        list.push_back(Json::object({{"node", speed.node},
                                     {"runs", speed.runs},
                                     {"slowdown", speed.slowdown.estimate},
                                     {"interval", interval_json(speed.slowdown)},
                                     {"slow", speed.is_slow}}));
    }
    return list;
}

Json front_json(const Standing& standing)
{
    Json::Array list;
    for (const auto& [trial, second] : standing.front) {
        list.push_back(results::trial_json(trial, standing.selection.problem));
        list.back().set("second_objective", second);
    }
    return list;
}

std::optional<Verdict> verdict_for(const results::Trial& best, const results::Selection& selection)
{
    for (const results::Search& search : selection.searches) {
        if (search.verdict && (search.winner == best.key || (search.plan.pins.empty() && !search.merged))) {
            return search.winner == best.key ? search.verdict : std::nullopt;
        }
    }
    return std::nullopt;
}

std::optional<double> speedup_of(const Standing& standing)
{
    if (const auto& verdict = standing.verdict; verdict && verdict->reference) {
        const auto& speedup = verdict->entrants[verdict->winner.value()].speedup;
        return verdict->winner == verdict->reference ? 1 : speedup ? std::optional(speedup->estimate) : std::nullopt;
    }
    return standing.best && standing.baseline && standing.baseline->cost
               ? standing.selection.problem.goal.gain(standing.best->ranked_cost().value(),
                                                      *standing.baseline->ranked_cost())
               : std::nullopt;
}

/// An empty one if a file that it needs is gone.
problems::Procedure readable_procedure(const problems::Problem& problem)
{
    try {
        return problems::read_procedure(problem);
    } catch (const support::InputError&) {
        return {};
    }
}

/// A search that goes on as it was defined still has an answer where the edited file allows none of its trials.
Standing standing_in(const results::Reader& reader, results::Selection selection, bool needs_answer)
{
    const auto measured_best = results::best_trial(reader, selection);
    Standing standing{results::within_problem_file(selection)};
    if (needs_answer && !results::best_trial(reader, standing.selection)) {
        standing.selection = std::move(selection);
    }
    const problems::Problem& problem = standing.selection.problem;
    const results::RevisionKey revision = standing.selection.revision.key;
    standing.tally = reader.tally(revision);
    standing.best = results::best_trial(reader, standing.selection);
    if (measured_best && !results::configuration_of(*measured_best, problem)) {
        standing.forbidden = measured_best->key;
    }
    if (problem.baseline) {
        standing.baseline = reader.find_trial(revision, problem.space.searched(*problem.baseline));
    }
    standing.verdict = standing.best ? verdict_for(*standing.best, standing.selection) : std::nullopt;
    standing.speedup = speedup_of(standing);
    standing.drift = standing.baseline ? baseline_drift(reader, problem, standing.baseline->key) : std::nullopt;
    const problems::Procedure procedure = readable_procedure(problem);
    standing.units = problems::units_of(problem, procedure, reader.printed_units(revision));
    if (const auto reference = procedure.protocol.output ? reader.baseline_output(revision) : std::nullopt) {
        standing.unchecked = why_unchecked(*reference);
    }
    standing.nodes = analysis::compare_nodes(analysis::stored_node_times(reader, revision));
    for (const analysis::FrontPoint& point : analysis::pareto_front(reader, standing.selection)) {
        standing.front.emplace_back(reader.trial(point.trial), problem.goal.second->cost_of(point.costs[1]));
    }
    return standing;
}

} // namespace

Json verdict_json(const Verdict& verdict, const problems::Goal& goal)
{
    Json::Array entrants;
    for (const Verdict::Entrant& entrant : verdict.entrants) {
        entrants.push_back(entrant_json(entrant, goal));
    }
    Json::Array contributions;
    for (const auto& [parameter, gain] : verdict.contributions) {
        contributions.push_back(
            Json::object({{"parameter", parameter}, {"speedup", gain.estimate}, {"range", interval_json(gain)}}));
    }
    const Verdict::Entrant winner = verdict.winner ? verdict.entrants[*verdict.winner] : Verdict::Entrant();
    const bool is_reference = verdict.winner && verdict.winner == verdict.reference;
    const auto speedup = is_reference ? models::Interval{1, 1, 1} : winner.speedup;
    return Json::object({{"speedup", speedup ? Json(speedup->estimate) : Json()},
                         {"interval", interval_json(speedup)},
                         {"confidence", Verdict::k_confidence},
                         {"significant", winner.beats_reference},
                         {"verdict", !verdict.reference || verdict.entrants[*verdict.reference].has_failed ? Json()
                                     : winner.beats_reference ? "significant gain"
                                                              : "no significant gain"},
                         {"contributions", std::move(contributions)},
                         {"winner", verdict.winner},
                         {"reference", verdict.reference},
                         {"entrants", std::move(entrants)}});
}

Json Standing::json() const
{
    const problems::Problem& problem = selection.problem;
    Json json = best ? results::trial_json(*best, problem) : Json::object({{"config", {}}, {"metrics", {}}});
    if (const auto made = best ? results::configuration_of(*best, problem) : std::nullopt) {
        json.set("options", problem.space.options(*made).json());
    }
    json.set("baseline", baseline ? results::trial_json(*baseline, problem) : Json());
    json.set("speedup", speedup);
    json.set("unchecked", unchecked);
    json.set("units", Json::object());
    for (const auto& [name, unit] : units) {
        if (!unit.empty()) {
            json.find("units")->set(name, unit);
        }
    }
    json.set("confirmation", verdict ? verdict_json(*verdict, problem.goal) : Json());
    json.set(
        "drift",
        drift ? Json::object({{"runs", drift->runs}, {"change", drift->change}, {"significant", drift->is_significant}})
              : Json());
    json.set("nodes", node_speeds_json(nodes));
    if (problem.goal.second) {
        json.set("pareto_front", front_json(*this));
    }
    json.set("problem", selection.revision.name);
    json.set("platform", selection.revision.provenance.platform);
    json.set("revision", number_of(selection.revision.key));
    json.set("trials", results::total_of(tally));
    json.set("statuses", results::tally_json(tally));
    results::add_currency(json, changes);
    json.set("unobserved", selection.revision.gap.empty() ? Json() : Json(selection.revision.gap));
    return json;
}

Standing find_standing(const results::Reader& reader, const results::Selector& selector)
{
    return standing_in(reader, results::select(reader, selector), false);
}

Standing find_standing_of(const results::Reader& reader, results::RevisionKey revision, results::SearchKey search)
{
    return standing_in(reader, results::as_seen_by(results::select(reader, {.revision = number_of(revision)}), search),
                       true);
}

std::optional<std::vector<std::string>> find_changes(const results::Selection& selection)
{
    // The problem file of a merged search is likely to be on another machine.
    for (const bool is_merged : {false, true}) {
        for (const results::Search& search : selection.searches) {
            if (search.kind == results::SearchKind::tune && search.merged.has_value() == is_merged) {
                auto changes = results::changes_since(search, selection.revision, *selection.inputs);
                return changes.empty() && !selection.revision.gap.empty() ? std::nullopt
                                                                          : std::optional(std::move(changes));
            }
        }
    }
    return std::nullopt;
}

std::string describe_gap(const results::Revision& revision)
{
    return fmt::format("It is not known whether these results are current: {}.", revision.gap);
}

std::string describe_forbidden(results::TrialKey trial)
{
    return fmt::format("Trial {} was the best, but the problem file now forbids it.", number_of(trial));
}

} // namespace lamarck::search
