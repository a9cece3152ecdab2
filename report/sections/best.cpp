#include "models/summary.hpp"
#include "report/sections/sections.hpp"
#include "search/monitors/drift_monitor.hpp"
#include "search/monitors/node_monitor.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

namespace lamarck::report {
using html::counted;
using html::Html;
using html::tag;
using results::RaceResult;
using search::BestResult;
namespace {

constexpr std::size_t k_most_unchanged_shown = 3;
constexpr std::size_t k_most_changed_shown = 30;

std::string ratio_text(double ratio)
{
    return std::isinf(ratio) ? "∞" : fmt::format("{:.{}f}", ratio, std::abs(ratio - 1) < 0.1 ? 3 : ratio < 100 ? 2 : 0);
}

/// Null unless the confirmation compared the winner with a working baseline.
const RaceResult::Candidate* compared_winner(const BestResult& best_result)
{
    const std::optional<RaceResult>& race = best_result.race;
    const bool is_compared = race && race->winner && race->reference && !race->candidates[*race->reference].has_failed;
    return is_compared ? &race->candidates[*race->winner] : nullptr;
}

bool baseline_wins(const BestResult& best_result)
{
    return best_result.best && best_result.baseline && best_result.best->key == best_result.baseline->key;
}

Html card(const Html& label, const Html& value, const Html& detail, std::string_view name = "div.card")
{
    return tag(name, {tag("span", {label}), tag("strong", {value}), tag("small", {detail})});
}

Html gain_card(const ProblemView& view)
{
    const BestResult& best_result = view.best_result;
    const std::string& name = view.objective.name;
    const bool is_time = support::contains(name, "time") && name.find_first_of("*/") == std::string::npos;
    const std::string label = is_time ? "Speed-up" : "Gain";
    if (baseline_wins(best_result)) {
        return card(label, "None", "the baseline is the best");
    }
    if (const RaceResult::Candidate* winner = compared_winner(best_result)) {
        const auto& gain = winner->speedup;
        const std::string interval = gain ? fmt::format("{:.0f} % interval {} to {}", 100 * RaceResult::k_confidence,
                                                        ratio_text(gain->low), ratio_text(gain->high))
                                          : "the objective has no ratio";
        if (winner->beats_reference) {
            return card(label, gain ? ratio_text(gain->estimate) + "×" : "Significant", interval, "div.card gain");
        }
        return card(label, "No significant gain", (gain ? ratio_text(gain->estimate) + "×, " : "") + interval);
    }
    if (!best_result.speedup) {
        return card(label, "–",
                    !view.problem().baseline ? "the problem has no baseline"
                    : view.baseline_cost()   ? "the objective has no ratio"
                                             : "the baseline has no result");
    }
    return view.problem().is_deterministic
               ? card(label, ratio_text(*best_result.speedup) + "×", "deterministic, so no interval", "div.card gain")
               : card(label, ratio_text(*best_result.speedup) + "×", "not confirmed on fresh runs");
}

Html trial_card(const ProblemView& view, const std::string& label, const results::Trial& trial)
{
    // Trials are numbered throughout the database.
    const std::int64_t number = number_of(trial.key);
    const results::Reading* reading = view.reading_of(trial.key);
    const std::int64_t position = reading == nullptr ? number : reading - view.readings.data() + 1;
    const std::string name = position == number
                                 ? fmt::format("trial {}", number)
                                 : fmt::format("no. {} here, trial {} of the database", position, number);
    if (!trial.cost) {
        return card(label, name_of(trial.outcome.status), name);
    }
    const std::size_t fresh = search::fresh_costs(trial.key, view.best_result.race).size();
    return card(label + " " + html::shortened(view.objective.name, 30),
                view.objective.text(view.cost_of(trial).value()),
                (fresh > 0 ? counted(fresh, "fresh run") : counted(trial.samples, "run")) + "; " + name);
}

Html cards(const ProblemView& view)
{
    const BestResult& best_result = view.best_result;
    Html all;
    if (best_result.best) {
        all += gain_card(view);
        all += trial_card(view, "Best", *best_result.best);
    }
    if (best_result.baseline) {
        all += trial_card(view, "Baseline", *best_result.baseline);
    }
    double seconds = 0;
    for (const results::Search& search : best_result.selection.searches) {
        seconds += search.seconds;
    }
    const std::size_t trials = results::total_of(best_result.tally);
    const auto working = best_result.tally.find(problems::Status::ok);
    const std::size_t failed = trials - (working == best_result.tally.end() ? 0 : working->second);
    all += card("Trials", support::with_separators(trials),
                fmt::format("{} failed{}", support::with_separators(failed),
                            seconds > 0 ? ", in " + support::format_duration(seconds) : ""));
    return tag("div.cards", {all});
}

Html warnings(const ProblemView& view)
{
    const BestResult& best_result = view.best_result;
    Html all;
    if (const auto reason = search::explain_speedup(best_result)) {
        all += tag("p.note", {*reason});
    }
    const problems::FixedParameters& fixed = best_result.selection.fixed_parameters;
    if (!fixed.empty()) {
        all += tag("p.fixed", {"This search had fixed values: ", tag("code", {fixed.str()}),
                               ". Only trials that have them are shown."});
    }
    all += stop_notice(view);
    if (const auto& reason = view.best_result.unchecked) {
        all += tag("p.warning", {"Caution: ", *reason, "."});
    }
    if (!best_result.best) {
        all +=
            tag("p.warning", {best_result.tally.empty() ? "No trial has ended yet." : "No configuration has worked."});
    }
    if (best_result.changes && !best_result.changes->empty()) {
        all += tag("p.warning", {"These results are not current: ", support::join(*best_result.changes, "; "), "."});
    } else if (!best_result.selection.revision.gap.empty()) {
        all += tag("p.note", {search::describe_gap(best_result.selection.revision)});
    }
    if (best_result.forbidden) {
        all += tag("p.warning", {search::describe_forbidden(*best_result.forbidden)});
    }
    if (best_result.drift && best_result.drift->is_significant) {
        all += tag("p.warning", {search::describe(*best_result.drift)});
    }
    for (const analysis::NodeSpeed& speed : best_result.nodes) {
        all += speed.is_slow ? tag("p.warning", {search::describe(speed)}) : Html();
    }
    if (const std::size_t total = results::total_of(best_result.tally); fixed.empty() && total > view.readings.size()) {
        all += tag("p.note", {"The charts leave out ", counted(total - view.readings.size(), "trial"),
                              " that the problem's space no longer holds."});
    }
    return all;
}

Html configuration_table(const ProblemView& view)
{
    const problems::Problem& problem = view.problem();
    const problems::Assignment best = view.winner();
    const auto baseline = problem.baseline ? problem.space.searched(*problem.baseline) : problems::Assignment();
    const auto cell = [](problems::Value value) {
        return value.is_none() ? tag("span.faint", {"inactive"}) : tag("code", {value.str()});
    };
    std::vector<std::vector<Html>> shown;
    std::map<problems::Slot, std::vector<Html>> by_slot;
    std::size_t unchanged = 0;
    for (const problems::Slot slot : view.slots_by_relevance()) {
        const std::string& name = problem.space.parameters()[slot].name;
        if (best.get(name).is_none() && baseline.get(name).is_none()) {
            continue;
        }
        const bool is_changed = best.get(name) != baseline.get(name);
        unchanged += is_changed ? 0 : 1;
        auto& row = is_changed && shown.size() < k_most_changed_shown ? shown.emplace_back() : by_slot[slot];
        row = {tag("code", {name}), is_changed ? tag("b", {cell(best.get(name))}) : cell(best.get(name))};
        if (problem.baseline) {
            row.push_back(cell(baseline.get(name)));
        }
    }
    // Readers look these up by name, so keep the order of the problem file.
    std::vector<std::vector<Html>> others;
    others.reserve(by_slot.size());
    for (auto& [slot, row] : by_slot) {
        others.push_back(std::move(row));
    }
    if (others.size() <= k_most_unchanged_shown) {
        shown.insert(shown.end(), others.begin(), others.end());
        others.clear();
    }
    std::vector<std::string> headings{"Parameter", "Best", "Baseline"};
    headings.resize(problem.baseline ? 3 : 2);
    Html all = shown.empty() ? Html() : html::table("table.configuration", headings, shown);
    if (!others.empty()) {
        all += html::folded(unchanged == others.size() ? counted(unchanged, "parameter") + " as in the baseline"
                                                       : counted(others.size(), "more parameter"),
                            tag(others.size() > k_most_changed_shown ? "div.columns" : "div",
                                {html::table("table.configuration", headings, others)}));
    }
    return all;
}

std::string role_of(const RaceResult& race, std::size_t index)
{
    const RaceResult::Candidate& candidate = race.candidates[index];
    return index == race.reference ? "baseline"
           : index == race.winner  ? "best"
           : candidate.has_failed  ? "failed"
           : candidate.is_tied     ? "tied"
                                   : "finalist";
}

Html confirmation_figure(const ProblemView& view, const RaceResult& race)
{
    std::vector<std::string> labels;
    std::vector<double> costs;
    for (const RaceResult::Candidate& candidate : race.candidates) {
        labels.push_back(fmt::format("{}, trial {}", role_of(race, labels.size()),
                                     number_of(candidate.trial.value_or(results::TrialKey{}))));
        costs.insert(costs.end(), candidate.costs.begin(), candidate.costs.end());
    }
    if (costs.empty()) {
        return {};
    }
    std::sort(costs.begin(), costs.end());
    const Quantity& objective = view.objective;
    html::Chart chart("The fresh runs of the confirmation",
                      {.height = 22.0 * static_cast<double>(labels.size()), .right = 90},
                      objective.axis(scale_for(objective, costs, costs.back())), {html::Scale::rows(labels), ""});
    for (std::size_t index = 0; index < labels.size(); ++index) {
        const RaceResult::Candidate& candidate = race.candidates[index];
        const auto row = static_cast<double>(index);
        const std::string colour = index == race.reference ? "baseline" : index == race.winner ? "best" : "blue";
        for (const double cost : candidate.costs) {
            chart.dot({objective.value_of(cost), row}, {"soft " + colour, labels[index] + ": " + objective.text(cost)},
                      4);
        }
        if (!candidate.costs.empty()) {
            const double median = models::median(candidate.costs);
            chart.line({{objective.value_of(median), row - 0.38}, {objective.value_of(median), row + 0.38}},
                       {"ink", "median " + objective.text(median)});
            chart.margin_note(row, objective.text(median));
        }
    }
    return html::figure(chart.html(), "The confirmation: fresh, interleaved runs of the finalists, with their medians. "
                                      "Only these runs decide the winner and its interval.");
}

} // namespace

std::string gain_in_brief(const BestResult& best_result)
{
    const RaceResult::Candidate* winner = compared_winner(best_result);
    if (baseline_wins(best_result) || (winner != nullptr && !winner->beats_reference)) {
        return "no significant gain";
    }
    if (winner != nullptr && winner->speedup) {
        return fmt::format("{}× ({} to {})", ratio_text(winner->speedup->estimate), ratio_text(winner->speedup->low),
                           ratio_text(winner->speedup->high));
    }
    if (!best_result.best) {
        return best_result.tally.empty() ? "no trial yet" : "nothing worked";
    }
    const bool is_exact = best_result.selection.problem.is_deterministic;
    return best_result.speedup ? ratio_text(*best_result.speedup) + (is_exact ? "×" : "×, not confirmed") : "–";
}

Html best_section(const ProblemView& view)
{
    Html all = cards(view);
    all += warnings(view);
    if (const auto& best = view.best_result.best) {
        all += configuration_table(view);
        std::vector<std::string> metrics;
        for (const auto& [name, value] : best->metrics) {
            const auto unit = view.units.find(name);
            const bool has_unit = unit != view.units.end() && !unit->second.empty();
            metrics.push_back(name + " " + html::number(value) + (has_unit ? " " + unit->second : ""));
        }
        if (metrics.size() > 1) {
            all += tag("p.note", {"Medians of all its runs: ", support::join(metrics, ", "), "."});
        }
        if (!best->outcome.repairs.empty()) {
            all += tag("p.note", {"The generator repaired: ", tag("code", {best->outcome.repairs.str()})});
        }
    }
    if (view.best_result.race) {
        all += confirmation_figure(view, *view.best_result.race);
    }
    return all;
}

} // namespace lamarck::report
