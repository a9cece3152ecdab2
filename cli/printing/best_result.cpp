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

#include <fmt/core.h>

namespace lamarck::cli {
using results::Ending;
using support::count_of;
using support::Json;
namespace {

std::string explain(Ending ending)
{
    switch (ending) {
    case Ending::budget:
        return "the budget is spent";
    case Ending::time:
        return "the time is up";
    case Ending::exhausted:
        return "the space is exhausted, every valid configuration has been evaluated";
    case Ending::nothing_new:
        return "the space seems exhausted, no new valid configuration could be found";
    case Ending::swept:
        return "the sweep is complete";
    case Ending::baseline_failed:
        return "the baseline fails, which leaves no output to compare with";
    case Ending::closed:
        return "its input was closed";
    case Ending::interrupted:
        return "it was interrupted";
    case Ending::failing:
        return fmt::format("the first {} evaluations all failed alike", search::k_alike_failures);
    case Ending::differing:
        return "the output of nearly all candidates differs from the baseline's";
    case Ending::disk_full:
        return "the disk is full";
    case Ending::input_changed:
        break;
    }
    return "an input has changed";
}

std::string describe_trial(const results::Trial& trial, const search::Standing& standing)
{
    if (!trial.cost) {
        return fmt::format("trial {}, {}", number_of(trial.key), describe_failure(trial.outcome));
    }
    return fmt::format("{} (trial {}, {}{}{})",
                       describe_cost(*trial.ranked_cost(), standing.selection.problem.goal, standing.units),
                       number_of(trial.key), trial.samples > 1 ? "median of " : "", count_of(trial.samples, "run"),
                       trial.corrected ? ", corrected for drift" : "");
}

using Rows = std::vector<std::vector<std::string>>;

Rows unconfirmed_rows(const search::Standing& standing)
{
    const problems::Problem& problem = standing.selection.problem;
    Rows rows{{"Best:", describe_trial(*standing.best, standing)}};
    if (standing.baseline) {
        rows.push_back({"Baseline:", describe_trial(*standing.baseline, standing)});
    }
    if (standing.speedup) {
        rows.push_back({"Speed-up:", fmt::format("{:.3f}x{}", *standing.speedup,
                                                 problem.is_deterministic ? "" : ", not confirmed on fresh runs")});
    }
    return rows;
}

Rows confirmed_rows(const results::Verdict& verdict, const problems::Goal& goal, const problems::Units& units)
{
    const auto line = [&](std::size_t index) {
        const results::Verdict::Entrant& entrant = verdict.entrants[index];
        return fmt::format("{}, trial {}",
                           entrant.has_failed ? "failed when it was run again" : describe(entrant, goal, units),
                           number_of(entrant.trial.value()));
    };
    Rows rows{{"Best:", line(verdict.winner.value())}};
    for (std::size_t index = 0; index < verdict.entrants.size(); ++index) {
        if (index != verdict.reference && (verdict.entrants[index].is_tied || verdict.entrants[index].has_failed)) {
            rows.push_back({verdict.entrants[index].is_tied ? "Tied:" : "Dropped:", line(index)});
        }
    }
    if (verdict.reference) {
        rows.push_back({"Baseline:", line(*verdict.reference)});
    }
    if (const std::string gain = describe_gain(verdict); !gain.empty()) {
        rows.push_back({"Speed-up:", gain});
    }
    return rows;
}

void print_front(const search::Standing& standing)
{
    const problems::Problem& problem = standing.selection.problem;
    const problems::Goal& goal = problem.goal;
    print("Pareto front:");
    Rows rows{{"trial", goal.objective.formula.text(), goal.second->formula.text(), "configuration"}};
    for (const auto& [trial, second] : standing.front) {
        rows.push_back({std::to_string(number_of(trial.key)), figure(goal.cost_of(trial.cost.value())), figure(second),
                        problem.space.searched(results::configuration_of(trial, problem).value()).str()});
    }
    print_table(rows, "  ");
}

std::string describe_worth(const search::Standing& standing, const std::string& name)
{
    const results::Verdict verdict = standing.verdict.value_or(results::Verdict());
    for (const auto& [parameter, gain] : verdict.contributions) {
        if (parameter == name) {
            return fmt::format("worth {:.2f}x ({:.2f} to {:.2f})", gain.estimate, gain.low, gain.high);
        }
    }
    return "";
}

void print_configuration(const search::Standing& standing)
{
    const problems::Problem& problem = standing.selection.problem;
    const auto best = results::configuration_of(*standing.best, problem).value();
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
                            describe_worth(standing, name)});
        }
    }
    print_table(rows, "  ");
    if (unchanged > 0) {
        print(fmt::format("  {} as in the baseline", count_of(unchanged, "parameter")));
    }
}

/// Where nothing worked, the user needs the cause.
void remark_on_failure(const results::Trial& trial, const search::Conclusion& conclusion)
{
    remark(fmt::format("The last failure, trial {}: {}{}\n  with {}", number_of(trial.key),
                       describe_failure(trial.outcome), quote_log(trial.outcome), trial.asked.str()));
    if (conclusion.work_folder) {
        remark(fmt::format("The files of the last failures are in {}", conclusion.work_folder->string()));
    }
    if (conclusion.ending == Ending::failing) {
        remark("Mend the cause and tune again; `lamarck check --try` tests one evaluation. If such failures are to be "
               "expected, `lamarck resume` goes on.");
    }
}

void print_next_steps(const std::filesystem::path& database, const search::Conclusion& conclusion,
                      const search::Standing& standing)
{
    const std::string option = "--db " + support::shell_quote(database.native());
    if (standing.best && standing.best->key == standing.selection.searches.front().winner && conclusion.winner_folder) {
        print("Its files are in " + conclusion.winner_folder->string());
    }
    if (standing.best && standing.selection.searches.front().knowledge) {
        const std::string which = standing.selection.pins.empty()
                                      ? "--problem " + support::shell_quote(standing.selection.revision.name)
                                      : fmt::format("--trial {}", number_of(standing.best->key));
        print(fmt::format("Save it with: lamarck export {} {} --format knowledge", option, which));
    }
}

} // namespace

void print_standing(const search::Standing& standing)
{
    const problems::Goal& goal = standing.selection.problem.goal;
    if (standing.forbidden) {
        print(search::describe_forbidden(*standing.forbidden));
    }
    if (!standing.best) {
        print(standing.forbidden                ? "No configuration that it allows has worked."
              : standing.selection.pins.empty() ? "No configuration has worked."
                                                : "No configuration with the fixed values has worked.");
        return;
    }
    auto rows = standing.verdict ? confirmed_rows(*standing.verdict, goal, standing.units) : unconfirmed_rows(standing);
    if (standing.unchecked) {
        rows.push_back({"Caution:", *standing.unchecked});
    }
    // The objective has its line, and its median over all runs would contradict that of the fresh ones.
    problems::Metrics others = standing.best->metrics;
    others.erase(goal.objective.formula.text());
    if (!others.empty()) {
        rows.push_back({"Metrics:", describe(others, standing.units)});
    }
    print_table(rows);
    print_configuration(standing);
    if (goal.second) {
        print_front(standing);
    }
    if (standing.drift && standing.drift->is_significant) {
        print(search::describe(*standing.drift));
    }
    for (const analysis::NodeSpeed& speed : standing.nodes) {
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
                           number_of(other.key), results::why_apart(other, selection.revision)));
    }
}

SearchAnswer::SearchAnswer(const results::Reader& reader, search::Conclusion conclusion)
    : m_reader(reader), m_conclusion(std::move(conclusion)),
      m_standing(search::find_standing_of(reader, m_conclusion.revision, m_conclusion.search)),
      m_tally(reader.tally(m_conclusion.search))
{
    m_standing.changes = search::find_changes(m_standing.selection);
    m_standing.selection.others.clear();
}

const results::Search& SearchAnswer::search() const
{
    const std::vector<results::Search>& searches = m_standing.selection.searches;
    return *std::find_if(searches.begin(), searches.end(),
                         [&](const auto& one) { return one.key == m_conclusion.search; });
}

void SearchAnswer::print(bool with_ending) const
{
    if (with_ending) {
        cli::print(fmt::format("The search ended because {}: {} in {} ({}).", explain(m_conclusion.ending),
                               count_of(results::total_of(m_tally), "trial"),
                               support::format_duration(search().seconds), describe(m_tally)));
    }
    print_standing(m_standing);
    print_next_steps(m_reader.file(), m_conclusion, m_standing);
}

Json SearchAnswer::json() const
{
    Json json = tools::flags::json_with_recipe(m_standing);
    json.set("ended", name_of(m_conclusion.ending));
    json.set("run", results::search_json(search()));
    json.find("run")->set("trials", results::total_of(m_tally));
    json.find("run")->set("statuses", results::tally_json(m_tally));
    return json;
}

bool SearchAnswer::remark_and_judge() const
{
    const Ending ending = m_conclusion.ending;
    for (const std::string& caveat : search::caveats_of_pins(m_reader, m_standing)) {
        remark(caveat);
    }
    // The search has said itself what it could not observe.
    if (m_standing.changes) {
        remark_on_selection(m_standing.selection, m_standing.changes);
    }
    const bool has_failed = !m_standing.best || ending == Ending::failing || ending == Ending::baseline_failed;
    if (const auto failure = has_failed || !m_tally.contains(problems::Status::ok)
                                 ? m_reader.last_failure(m_conclusion.search)
                                 : std::nullopt) {
        remark_on_failure(*failure, m_conclusion);
    }
    return has_failed || ending == Ending::input_changed || ending == Ending::differing || ending == Ending::disk_full;
}

void print_how_to_continue(const std::filesystem::path& database, std::optional<Ending> ending)
{
    if (ending == Ending::interrupted || ending == Ending::disk_full) {
        print(fmt::format("{} with: {}", ending == Ending::interrupted ? "Continue" : "Make room, then continue",
                          search::batch::resume_command(database)));
    }
}

} // namespace lamarck::cli
