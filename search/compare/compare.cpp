#include "search/compare/compare.hpp"

#include "analysis/race.hpp"
#include "evaluator/process/supervisor.hpp"
#include "problems/file/problem_file.hpp"
#include "results/edited_problem.hpp"
#include "results/selection.hpp"
#include "search/executors/checking_executor.hpp"
#include "search/executors/execution_target.hpp"
#include "search/executors/table_executor.hpp"
#include "search/executors/worker_pool.hpp"
#include "search/policies/repetition_policy.hpp"
#include "search/setup/dry_run.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::search {
using evaluator::Subject;
using problems::Configuration;
using problems::Problem;
using support::in_quotes;
namespace {

constexpr std::string_view k_trial_prefix = "trial:";
constexpr std::size_t k_most_entrants = 50;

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

/// Runs configurations once each, with nothing kept but the build cache.
class Bench {
public:
    Bench(const Subject& subject, const CompareRequest& request, Audience audience)
        : m_pacer(subject.problem, subject.procedure), m_interrupt(audience.interrupt)
    {
        if (subject.procedure.table) {
            m_answerer = std::make_unique<TableAnswerer>(*subject.procedure.table, subject.problem);
            return;
        }
        results::Plan plan = request.plan;
        plan.work_folder = evaluator::WorkArea::create_below(request.work_dir, subject.problem.name);
        m_workers.emplace(subject, subject.provenance, plan, nullptr, audience);
        m_answerer = std::make_unique<ReferenceKeeper>(*m_workers, subject.problem, subject.procedure);
    }

    problems::Outcome run(const Configuration& configuration)
    {
        Job job{++m_tickets, configuration, results::Purpose::drift};
        job.pace = m_pacer.pace_for(job);
        m_answerer->submit(job);
        auto answer = m_answerer->await(m_interrupt);
        if (!answer) {
            throw evaluator::Cancelled();
        }
        m_pacer.learn(configuration, job.purpose, answer->outcome);
        m_answerer->release({job});
        return std::move(answer->outcome);
    }

private:
    Pacer m_pacer;
    const support::Flag& m_interrupt;
    std::optional<Workers> m_workers;
    std::unique_ptr<Answerer> m_answerer;
    Ticket m_tickets = 0;
};

std::vector<Comparison::Entrant> read_entrants(const Problem& problem, const CompareRequest& request)
{
    std::vector<std::string> labels = request.configurations;
    if (labels.size() > k_most_entrants) {
        throw support::InputError(fmt::format("compare takes at most {} configurations; name fewer", k_most_entrants));
    }
    if (labels.size() == 1) {
        labels.insert(labels.begin(), "baseline");
    }
    std::vector<Comparison::Entrant> entrants;
    entrants.reserve(labels.size());
    for (const std::string& label : labels) {
        entrants.push_back({label, configuration_for(problem, request, label)});
    }
    return entrants;
}

} // namespace

Comparison compare(const CompareRequest& request, Audience audience)
{
    Subject subject = evaluator::examine(problems::load_definition(request.problem));
    evaluator::require_procedure(subject);
    std::vector<Comparison::Entrant> entrants = read_entrants(subject.problem, request);
    return compare(std::move(subject), std::move(entrants), request, false, audience);
}

Comparison compare(Subject subject, std::vector<Comparison::Entrant> entrants, const CompareRequest& request,
                   bool is_once, Audience audience)
{
    choose_site(subject, {request.plan.nodes, request.work_dir}, audience);
    const Problem& problem = subject.problem;
    Comparison comparison{problem, std::move(entrants)};
    Bench bench(subject, request, audience);
    for (Comparison::Entrant& entrant : comparison.entrants) {
        entrant.last = bench.run(entrant.configuration);
        comparison.verdict.entrants.push_back(
            {.costs = problem.goal.costs(entrant.last.samples, problem.goal_options(entrant.configuration)),
             .has_failed = !entrant.last.is_ok()});
    }
    if (is_once) {
        return comparison;
    }
    const analysis::ContestRules rules{
        comparison.entrants.size(), 0, std::nullopt, request.rounds.value_or(subject.procedure.protocol.rounds), false,
        request.plan.settings.seed};
    comparison.verdict = analysis::hold_contest(rules, [&](std::size_t index) -> std::optional<double> {
        Comparison::Entrant& entrant = comparison.entrants[index];
        if (entrant.last.is_ok()) {
            entrant.last = bench.run(entrant.configuration);
        }
        const auto costs = problem.goal.costs(entrant.last.samples, problem.goal_options(entrant.configuration));
        return entrant.last.is_ok() ? std::optional(costs.at(0)) : std::nullopt;
    });
    return comparison;
}

} // namespace lamarck::search
