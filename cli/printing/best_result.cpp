#include "cli/printing/best_result.hpp"

#include "cli/printing/output.hpp"
#include "cli/printing/race_result.hpp"
#include "ga/reduction.hpp"
#include "results/exchange/export.hpp"
#include "results/input_records.hpp"
#include "search/batch/chain.hpp"
#include "search/monitors/drift_monitor.hpp"
#include "search/monitors/failure_streak.hpp"
#include "search/monitors/node_monitor.hpp"
#include "search/setup/fixing.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"
#include "tools/flags/recipe.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace lamarck::cli {
using results::StopReason;
using search::BestResult;
using search::SearchSummary;
using support::count_of;
using support::Json;
namespace {

std::string explain(StopReason stop_reason)
{
    switch (stop_reason) {
    case StopReason::budget:
        return "the budget is spent";
    case StopReason::time:
        return "the time is up";
    case StopReason::exhausted:
        return "the space is exhausted, every valid configuration has been evaluated";
    case StopReason::nothing_new:
        return "the space seems exhausted, no new valid configuration could be found";
    case StopReason::swept:
        return "the sweep is complete";
    case StopReason::baseline_failed:
        return "the baseline fails, which leaves no output to compare with";
    case StopReason::closed:
        return "its input was closed";
    case StopReason::interrupted:
        return "it was interrupted";
    case StopReason::failing:
        return fmt::format("the first {} evaluations all failed alike", search::k_alike_failures);
    case StopReason::differing:
        return "the output of nearly all candidates differs from the baseline's";
    case StopReason::disk_full:
        return "the disk is full";
    case StopReason::input_changed:
        break;
    }
    return "an input has changed";
}

/// A number can exceed the problem's count of trials, since it counts those of all problems.
std::string trial_name(results::TrialKey trial, const BestResult& best_result)
{
    return fmt::format("trial {}{}", number_of(trial),
                       std::cmp_greater(number_of(trial), results::total_of(best_result.tally)) ? " of the database"
                                                                                                : "");
}

std::string describe_trial(const results::Trial& trial, const BestResult& best_result)
{
    if (!trial.cost) {
        return fmt::format("{}, {}", trial_name(trial.key, best_result), describe_failure(trial.outcome));
    }
    return fmt::format("{} ({}, {}{}{})",
                       describe_cost(*trial.ranked_cost(), best_result.selection.problem.goal, best_result.units),
                       trial_name(trial.key, best_result), trial.samples > 1 ? "median of " : "",
                       count_of(trial.samples, "run"), trial.corrected ? ", corrected for drift" : "");
}

using Rows = std::vector<std::vector<std::string>>;

Rows unconfirmed_rows(const BestResult& best_result)
{
    const problems::Problem& problem = best_result.selection.problem;
    Rows rows{{"Best:", describe_trial(*best_result.best, best_result)}};
    if (best_result.baseline) {
        rows.push_back({"Baseline:", describe_trial(*best_result.baseline, best_result)});
    }
    if (best_result.speedup) {
        rows.push_back({"Speed-up:", fmt::format("{:.3f}x{}", *best_result.speedup,
                                                 problem.is_deterministic ? "" : ", not confirmed on fresh runs")});
    }
    return rows;
}

Rows confirmed_rows(const results::RaceResult& race, const BestResult& best_result)
{
    const problems::Goal& goal = best_result.selection.problem.goal;
    const auto line = [&](std::size_t index) {
        const results::RaceResult::Candidate& candidate = race.candidates[index];
        return fmt::format("{}, {}",
                           candidate.has_failed ? "failed when it was run again"
                                                : describe(candidate, goal, best_result.units),
                           trial_name(candidate.trial.value(), best_result));
    };
    Rows rows{{"Best:", line(race.winner.value())}};
    for (std::size_t index = 0; index < race.candidates.size(); ++index) {
        if (index != race.reference && (race.candidates[index].is_tied || race.candidates[index].has_failed)) {
            rows.push_back({race.candidates[index].is_tied ? "Tied:" : "Dropped:", line(index)});
        }
    }
    if (race.reference) {
        rows.push_back({"Baseline:", line(*race.reference)});
    }
    if (const std::string gain = describe_gain(race); !gain.empty()) {
        rows.push_back({"Speed-up:", gain});
    }
    return rows;
}

void print_front(const BestResult& best_result)
{
    const problems::Problem& problem = best_result.selection.problem;
    const problems::Goal& goal = problem.goal;
    print("Pareto front:");
    Rows rows{{"trial", goal.objective.formula.text(), goal.second->formula.text(), "configuration"}};
    for (const auto& [trial, second] : best_result.front) {
        rows.push_back({std::to_string(number_of(trial.key)), figure(goal.cost_of(trial.ranked_cost().value())),
                        figure(second),
                        problem.space.searched(results::configuration_of(trial, problem).value()).str()});
    }
    print_table(rows, "  ");
}

std::string describe_contribution(const BestResult& best_result, const std::string& name)
{
    const results::RaceResult race = best_result.race.value_or(results::RaceResult());
    for (const auto& [parameter, gain] : race.contributions) {
        if (parameter == name) {
            return fmt::format("worth {:.2f}x ({:.2f} to {:.2f})", gain.estimate, gain.low, gain.high);
        }
    }
    return "";
}

void print_configuration(const BestResult& best_result)
{
    const problems::Problem& problem = best_result.selection.problem;
    const auto best = results::configuration_of(*best_result.best, problem).value();
    const auto baseline = problem.baseline ? problem.space.searched(*problem.baseline) : problems::Assignment();
    Rows rows;
    std::size_t unchanged = 0;
    const auto changed = ga::Reduction(problem.space, problem.baseline.value_or(best)).changed(best);
    for (const auto& [name, value] : problem.space.searched(best)) {
        const problems::Value before = baseline.get(name);
        if (problem.reduces && std::count(changed.begin(), changed.end(), problem.space.find_parameter(name)) == 0) {
            ++unchanged;
        } else {
            rows.push_back({name, value.str(),
                            before.is_none() || before == value ? "" : "(baseline: " + before.str() + ")",
                            describe_contribution(best_result, name)});
        }
    }
    print_table(rows, "  ");
    if (unchanged > 0) {
        print(fmt::format("  {} as in the baseline", count_of(unchanged, "parameter")));
    }
}

/// Where nothing worked, the user needs the cause.
void remark_on_failure(const results::Trial& trial, const SearchSummary& summary)
{
    remark(fmt::format("The last failure, trial {}: {}{}\n  with {}", number_of(trial.key),
                       describe_failure(trial.outcome), quote_log(trial.outcome), trial.asked.str()));
    if (summary.work_folder) {
        remark(fmt::format("The files of the last failures are in {}", summary.work_folder->string()));
    }
    if (summary.stop_reason == StopReason::failing) {
        remark("Fix the cause and tune again; `lamarck check --try` tests one evaluation. If such failures are to be "
               "expected, `lamarck resume` goes on.");
    }
}

void print_next_steps(const std::filesystem::path& database, const SearchSummary& summary,
                      const BestResult& best_result)
{
    const std::string option = "--db " + support::shell_quote(database.native());
    if (best_result.best && best_result.best->key == best_result.selection.searches.front().winner &&
        summary.winner_folder) {
        print("Its files are in " + summary.winner_folder->string());
    }
    if (best_result.best && best_result.selection.searches.front().knowledge) {
        const std::string which = best_result.selection.fixed_parameters.empty()
                                      ? "--problem " + support::shell_quote(best_result.selection.revision.name)
                                      : fmt::format("--trial {}", number_of(best_result.best->key));
        print(fmt::format("Save it with: lamarck export {} {} --format knowledge", option, which));
    }
}

} // namespace

void print_best_result(const BestResult& best_result)
{
    const problems::Goal& goal = best_result.selection.problem.goal;
    if (best_result.forbidden) {
        print(search::describe_forbidden(*best_result.forbidden));
    }
    if (!best_result.best) {
        print(best_result.forbidden                            ? "No configuration that it allows has worked."
              : best_result.selection.fixed_parameters.empty() ? "No configuration has worked."
                                                               : "No configuration with the fixed values has worked.");
        return;
    }
    auto rows = best_result.race ? confirmed_rows(*best_result.race, best_result) : unconfirmed_rows(best_result);
    if (const auto reason = search::explain_speedup(best_result)) {
        rows.push_back({"", *reason});
    }
    if (best_result.unchecked) {
        rows.push_back({"Caution:", *best_result.unchecked});
    }
    // The objective is printed above. Its median over all runs would differ from that of the confirmation's runs.
    problems::Metrics others = best_result.best->metrics;
    others.erase(goal.objective.formula.text());
    if (!others.empty()) {
        rows.push_back(
            {"Metrics:", describe(others, best_result.units) +
                             (best_result.best->corrected && !best_result.race ? " (not corrected for drift)" : "")});
    }
    print_table(rows);
    print_configuration(best_result);
    if (goal.second) {
        print_front(best_result);
    }
    if (best_result.drift && best_result.drift->is_significant) {
        print(search::describe(*best_result.drift));
    }
    for (const analysis::NodeSpeed& speed : best_result.nodes) {
        if (speed.is_slow) {
            print(search::describe(speed));
        }
    }
}

void remark_on_selection(const results::Selection& selection, const std::optional<std::vector<std::string>>& changes)
{
    if (changes && !changes->empty()) {
        remark(fmt::format("Warning: these results are not current: {}. Tune again to measure what is there now.",
                           support::join(*changes, "; ")));
    } else if (!selection.revision.gap.empty()) {
        remark("Note: " + search::describe_gap(selection.revision));
    }
    for (const results::Revision& other : selection.others) {
        remark(fmt::format("Note: left out are the results of --revision {}, which differs from this one: {}.",
                           number_of(other.key), results::why_separate(other, selection.revision)));
    }
}

SearchReport::SearchReport(const results::Reader& reader, SearchSummary summary)
    : m_reader(reader), m_summary(std::move(summary)),
      m_best_result(search::find_best_result_of(reader, m_summary.revision, m_summary.search)),
      m_tally(reader.tally(m_summary.search))
{
    m_best_result.changes = search::find_changes(m_best_result.selection);
    m_best_result.selection.others.clear();
}

const results::Search& SearchReport::search() const
{
    const std::vector<results::Search>& searches = m_best_result.selection.searches;
    return *std::find_if(searches.begin(), searches.end(),
                         [&](const auto& one) { return one.key == m_summary.search; });
}

void SearchReport::print(bool with_stop_reason) const
{
    if (with_stop_reason) {
        cli::print(fmt::format("The search ended because {}: {} in {} ({}).", explain(m_summary.stop_reason),
                               count_of(results::total_of(m_tally), "trial"),
                               support::format_duration(search().seconds), describe(m_tally)));
    }
    print_best_result(m_best_result);
    print_next_steps(m_reader.file(), m_summary, m_best_result);
}

Json SearchReport::json() const
{
    Json json = tools::flags::json_with_recipe(m_best_result);
    json.set("ended", name_of(m_summary.stop_reason));
    json.set("run", results::search_json(search()));
    json.find("run")->set("trials", results::total_of(m_tally));
    json.find("run")->set("statuses", results::tally_json(m_tally));
    return json;
}

bool SearchReport::warn_and_check_failure() const
{
    const StopReason stop_reason = m_summary.stop_reason;
    for (const std::string& caveat : search::caveats_of_fixing(m_reader, m_best_result)) {
        remark(caveat);
    }
    // The search has already reported what it could not observe.
    if (m_best_result.changes) {
        remark_on_selection(m_best_result.selection, m_best_result.changes);
    }
    const bool has_failed =
        !m_best_result.best || stop_reason == StopReason::failing || stop_reason == StopReason::baseline_failed;
    if (const auto failure = has_failed || !m_tally.contains(problems::Status::ok)
                                 ? m_reader.last_failure(m_summary.search)
                                 : std::nullopt) {
        remark_on_failure(*failure, m_summary);
    }
    return has_failed || stop_reason == StopReason::input_changed || stop_reason == StopReason::differing ||
           stop_reason == StopReason::disk_full;
}

void print_how_to_continue(const std::filesystem::path& database, std::optional<StopReason> stop_reason)
{
    if (stop_reason == StopReason::interrupted || stop_reason == StopReason::disk_full) {
        print(fmt::format("{} with: {}",
                          stop_reason == StopReason::interrupted ? "Continue" : "Make room, then continue",
                          search::batch::resume_command(database)));
    }
}

} // namespace lamarck::cli
