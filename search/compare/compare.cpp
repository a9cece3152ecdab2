#include "search/compare/compare.hpp"

#include "analysis/race.hpp"
#include "problems/file/problem_file.hpp"
#include "results/edited_problem.hpp"
#include "results/selection.hpp"
#include "search/executors/checking_executor.hpp"
#include "search/executors/execution_target.hpp"
#include "search/executors/job_runner.hpp"
#include "search/executors/table_executor.hpp"
#include "search/executors/worker_pool.hpp"
#include "search/setup/dry_run.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::search {
using evaluator::ResolvedProblem;
using problems::Configuration;
using problems::Problem;
using support::in_quotes;
namespace {

constexpr std::string_view k_trial_prefix = "trial:";
constexpr std::size_t k_most_compared = 50;

Configuration stored_configuration(const Problem& problem, const std::filesystem::path& database,
                                   const std::string& label)
{
    const results::Snapshot snapshot(database);
    const results::Reader& reader = snapshot.reader();
    std::optional<results::Trial> trial;
    if (label == "best") {
        trial = results::best_trial(reader, results::within_problem_file(results::select(reader, {problem.name})));
    } else if (const auto number = support::parse_integer(label.substr(k_trial_prefix.size()))) {
        trial = reader.trial(results::TrialKey{*number});
    }
    const auto match = trial ? problem.space.match(trial->asked)
                             : problems::Space::Match{std::nullopt, "it names no working trial; see `lamarck status`"};
    if (!match.configuration) {
        throw support::InputError(fmt::format("{}: {}: {}", database.string(), in_quotes(label), match.complaint));
    }
    return *match.configuration;
}

Configuration configuration_for(const Problem& problem, const CompareRequest& request, const std::string& label)
{
    if (label == "best" || label.starts_with(k_trial_prefix)) {
        return stored_configuration(problem, request.database, label);
    }
    if (label == "baseline" && !problem.baseline) {
        throw support::InputError(fmt::format(R"({}: has no "baseline" to compare with; add one, or name two )"
                                              "configurations",
                                              request.problem.string()));
    }
    return choose_configuration(problem, label == "baseline" ? std::vector<std::string>() : std::vector{label});
}

std::vector<Comparison::Candidate> read_candidates(const Problem& problem, const CompareRequest& request)
{
    std::vector<std::string> labels = request.configurations;
    if (labels.size() > k_most_compared) {
        throw support::InputError(fmt::format("compare takes at most {} configurations; name fewer", k_most_compared));
    }
    if (labels.size() == 1) {
        labels.insert(labels.begin(), "baseline");
    }
    std::vector<Comparison::Candidate> candidates;
    candidates.reserve(labels.size());
    for (const std::string& label : labels) {
        candidates.push_back({label, configuration_for(problem, request, label)});
    }
    return candidates;
}

} // namespace

Comparison compare(const CompareRequest& request, SearchContext context)
{
    ResolvedProblem resolved = evaluator::resolve(problems::load_definition(request.problem, request.variant));
    evaluator::require_procedure(resolved);
    std::vector<Comparison::Candidate> candidates = read_candidates(resolved.problem, request);
    return compare(std::move(resolved), std::move(candidates), request, false, context);
}

Comparison compare(ResolvedProblem resolved, std::vector<Comparison::Candidate> candidates,
                   const CompareRequest& request, bool is_once, SearchContext context)
{
    choose_target(resolved, {request.plan.nodes, request.work_dir}, context);
    const Problem& problem = resolved.problem;
    Comparison comparison{problem, std::move(candidates)};
    std::optional<WorkerPool> workers;
    std::unique_ptr<Executor> executor;
    if (resolved.procedure.table) {
        executor = std::make_unique<TableExecutor>(*resolved.procedure.table, problem);
    } else {
        results::Plan plan = request.plan;
        plan.work_folder = evaluator::WorkArea::create_below(request.work_dir, problem.name);
        workers.emplace(resolved, resolved.provenance, plan, nullptr, context);
        executor = std::make_unique<CheckingExecutor>(*workers, problem, resolved.procedure);
    }
    RepetitionPolicy policy(problem, resolved.procedure);
    JobRunner runner(*executor, policy, context.interrupt);
    for (Comparison::Candidate& candidate : comparison.candidates) {
        candidate.last = runner.run_once(candidate.configuration);
        comparison.race.candidates.push_back(
            {.costs = problem.goal.costs(candidate.last.samples, problem.goal_options(candidate.configuration)),
             .has_failed = !candidate.last.is_ok()});
    }
    if (is_once) {
        return comparison;
    }
    const analysis::RaceOptions rules{comparison.candidates.size(),
                                      0,
                                      std::nullopt,
                                      request.rounds.value_or(resolved.procedure.protocol.rounds),
                                      false,
                                      request.plan.settings.seed};
    comparison.race = analysis::run_race(rules, [&](std::size_t index) -> std::optional<double> {
        Comparison::Candidate& candidate = comparison.candidates[index];
        if (candidate.last.is_ok()) {
            candidate.last = runner.run_once(candidate.configuration);
        }
        const auto costs = problem.goal.costs(candidate.last.samples, problem.goal_options(candidate.configuration));
        return candidate.last.is_ok() ? std::optional(costs.at(0)) : std::nullopt;
    });
    return comparison;
}

} // namespace lamarck::search
