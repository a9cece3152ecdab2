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

#include <cmath>

#include <fmt/core.h>

namespace lamarck::search {
using results::RaceResult;
using support::Json;
namespace {

Json interval_json(const std::optional<models::Interval>& interval)
{
    return interval ? Json(Json::Array{interval->low, interval->high}) : Json();
}

Json candidate_json(const RaceResult::Candidate& candidate, const problems::Goal& goal)
{
    Json::Array values;
    for (const double cost : candidate.costs) {
        values.emplace_back(goal.cost_of(cost));
    }
    return Json::object(
        {{"trial", candidate.trial ? Json(number_of(*candidate.trial)) : Json()},
         {"failed", candidate.has_failed},
         {"objective", candidate.has_failed ? Json() : Json(goal.cost_of(models::median(candidate.costs)))},
         {"runs", std::move(values)},
         {"outliers", Json::array_of(models::find_outliers(candidate.costs))},
         {"speedup", candidate.speedup ? Json(candidate.speedup->estimate) : Json()},
         {"interval", interval_json(candidate.speedup)},
         {"significant", candidate.beats_reference},
         {"tied", candidate.is_tied}});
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

Json front_json(const BestResult& best_result)
{
    Json::Array list;
    for (const auto& [trial, second] : best_result.front) {
        list.push_back(results::trial_json(trial, best_result.selection.problem));
        list.back().set("second_objective", second);
    }
    return list;
}

std::optional<RaceResult> race_for(const results::Trial& best, const results::Selection& selection)
{
    for (const results::Search& search : selection.searches) {
        if (search.race && (search.winner == best.key || (search.plan.fixed_parameters.empty() && !search.merged))) {
            return search.winner == best.key ? search.race : std::nullopt;
        }
    }
    return std::nullopt;
}

std::optional<double> speedup_of(const BestResult& best_result)
{
    if (const auto& race = best_result.race; race && race->reference) {
        const auto& speedup = race->candidates[race->winner.value()].speedup;
        return race->winner == race->reference ? 1 : speedup ? std::optional(speedup->estimate) : std::nullopt;
    }
    return best_result.best && best_result.baseline && best_result.baseline->cost
               ? best_result.selection.problem.goal.gain(best_result.best->ranked_cost().value(),
                                                         *best_result.baseline->ranked_cost())
               : std::nullopt;
}

/// Returns an empty procedure if a file that it needs is gone.
problems::Procedure readable_procedure(const problems::Problem& problem)
{
    try {
        return problems::read_procedure(problem);
    } catch (const support::InputError&) {
        return {};
    }
}

/// With `keeps_forbidden_trials`, the stored definition is used if the edited problem file allows none of the trials. A
/// resumed search needs that, since it runs as it was defined.
BestResult best_result_in(const results::Reader& reader, results::Selection selection, bool keeps_forbidden_trials)
{
    const auto measured_best = results::best_trial(reader, selection);
    BestResult best_result{results::within_problem_file(selection)};
    if (keeps_forbidden_trials && !results::best_trial(reader, best_result.selection)) {
        best_result.selection = std::move(selection);
    }
    const problems::Problem& problem = best_result.selection.problem;
    const results::RevisionKey revision = best_result.selection.revision.key;
    best_result.tally = reader.tally(revision);
    best_result.best = results::best_trial(reader, best_result.selection);
    if (measured_best && !results::configuration_of(*measured_best, problem)) {
        best_result.forbidden = measured_best->key;
    }
    if (problem.baseline) {
        best_result.baseline = reader.find_trial(revision, problem.space.searched(*problem.baseline));
    }
    best_result.race = best_result.best ? race_for(*best_result.best, best_result.selection) : std::nullopt;
    best_result.speedup = speedup_of(best_result);
    best_result.drift =
        best_result.baseline ? baseline_drift(reader, problem, best_result.baseline->key) : std::nullopt;
    const problems::Procedure procedure = readable_procedure(problem);
    best_result.units = problems::units_of(problem, procedure, reader.printed_units(revision));
    if (const auto reference = procedure.protocol.output ? reader.baseline_output(revision) : std::nullopt) {
        best_result.unchecked = why_unchecked(*reference);
    } else if (procedure.protocol.output && best_result.baseline && !best_result.baseline->cost) {
        best_result.unchecked = "results are not checked, since the baseline fails. Give one that works";
    }
    best_result.nodes = analysis::compare_nodes(analysis::stored_node_times(reader, revision));
    for (const analysis::FrontPoint& point : analysis::pareto_front(reader, best_result.selection)) {
        best_result.front.emplace_back(reader.trial(point.trial), problem.goal.second->cost_of(point.costs[1]));
    }
    return best_result;
}

} // namespace

Json race_json(const RaceResult& race, const problems::Goal& goal)
{
    Json::Array candidates;
    for (const RaceResult::Candidate& candidate : race.candidates) {
        candidates.push_back(candidate_json(candidate, goal));
    }
    Json::Array contributions;
    for (const auto& [parameter, gain] : race.contributions) {
        contributions.push_back(
            Json::object({{"parameter", parameter}, {"speedup", gain.estimate}, {"range", interval_json(gain)}}));
    }
    const RaceResult::Candidate winner = race.winner ? race.candidates[*race.winner] : RaceResult::Candidate();
    const bool is_reference = race.winner && race.winner == race.reference;
    const auto speedup = is_reference ? models::Interval{1, 1, 1} : winner.speedup;
    return Json::object({{"speedup", speedup ? Json(speedup->estimate) : Json()},
                         {"interval", interval_json(speedup)},
                         {"confidence", RaceResult::k_confidence},
                         {"significant", winner.beats_reference},
                         {"verdict", !race.reference || race.candidates[*race.reference].has_failed ? Json()
                                     : winner.beats_reference                                       ? "significant gain"
                                                              : "no significant gain"},
                         {"contributions", std::move(contributions)},
                         {"winner", race.winner},
                         {"reference", race.reference},
                         {"entrants", std::move(candidates)}});
}

Json BestResult::json() const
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
    json.set("confirmation", race ? race_json(*race, problem.goal) : Json());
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
    results::add_changes_json(json, changes);
    json.set("unobserved", selection.revision.gap.empty() ? Json() : Json(selection.revision.gap));
    return json;
}

BestResult find_best_result(const results::Reader& reader, const results::Selector& selector)
{
    return best_result_in(reader, results::select(reader, selector), false);
}

BestResult find_best_result_of(const results::Reader& reader, results::RevisionKey revision, results::SearchKey search)
{
    return best_result_in(
        reader, results::narrowed_to_search(results::select(reader, {.revision = number_of(revision)}), search), true);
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

std::span<const double> fresh_costs(results::TrialKey trial, const std::optional<RaceResult>& race)
{
    for (const RaceResult::Candidate& candidate :
         race ? std::span(race->candidates) : std::span<const RaceResult::Candidate>()) {
        if (candidate.trial == trial && !candidate.has_failed) {
            return candidate.costs;
        }
    }
    return {};
}

double shown_cost(const results::Trial& trial, const std::optional<RaceResult>& race)
{
    const std::span<const double> fresh = fresh_costs(trial.key, race);
    return fresh.empty() ? trial.ranked_cost().value() : models::median(fresh);
}

std::optional<std::string> explain_speedup(const BestResult& best_result)
{
    constexpr double k_rounding = 0.002;
    const auto& [best, baseline] = std::tie(best_result.best, best_result.baseline);
    const auto ratio = best_result.speedup && best_result.race && baseline && baseline->cost
                           ? best_result.selection.problem.goal.gain(shown_cost(best.value(), best_result.race),
                                                                     shown_cost(*baseline, best_result.race))
                           : std::nullopt;
    if (!ratio || std::abs(*ratio / *best_result.speedup - 1) < k_rounding) {
        return std::nullopt;
    }
    return fmt::format("The two medians give {:.3f}. The speed-up is the median ratio over all pairs of their runs, "
                       "which single runs move less.",
                       *ratio);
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
