#include "search/policies/repetition_policy.hpp"

#include "models/inference.hpp"
#include "models/summary.hpp"
#include "problems/fixing/fixed_parameters.hpp"
#include "results/input_records.hpp"
#include "results/representative_trials.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace lamarck::search {
using results::Purpose;
namespace {

void remember(std::deque<double>& values, double value, std::size_t most)
{
    values.push_back(value);
    if (values.size() > most) {
        values.pop_front();
    }
}

double median_or(const std::deque<double>& values, double fallback)
{
    return values.empty() ? fallback : models::median(std::vector(values.begin(), values.end()));
}

double median_time(const std::vector<problems::Metrics>& samples)
{
    std::vector<double> times;
    for (const problems::Metrics& sample : samples) {
        const auto time = sample.find("time");
        times.push_back(time == sample.end() ? 0 : time->second);
    }
    return models::median(times);
}

} // namespace

RepetitionPolicy::RepetitionPolicy(const problems::Problem& problem, const problems::Procedure& procedure,
                                   std::optional<problems::Space> narrowed)
    : m_problem(problem), m_protocol(procedure.protocol), m_narrowed(std::move(narrowed)),
      m_observation(problem, procedure)
{
    renew_build_scope();
}

void RepetitionPolicy::renew_build_scope()
{
    // Not from the seed, which another search may have too.
    std::random_device source;
    m_build_scope = std::uint64_t{source()} << 32U | source();
}

void RepetitionPolicy::recall(const results::Reader& reader, results::RevisionKey revision)
{
    if (auto names = results::used_names(reader, revision)) {
        m_observation.recall(std::move(*names));
    }
    // The other trials would add next to nothing, and reading them all takes seconds in a large database.
    std::vector<results::TrialKey> trials = results::representative_trials(reader, revision, 2 * m_options.remembered);
    const auto baseline =
        m_problem.baseline ? reader.find_trial(revision, m_problem.space.searched(*m_problem.baseline)) : std::nullopt;
    if (baseline && !std::binary_search(trials.begin(), trials.end(), baseline->key)) {
        trials.insert(trials.begin(), baseline->key);
    }
    for (const results::TrialKey trial : trials) {
        for (const results::Evaluation& evaluation : reader.evaluations(trial)) {
            if (const auto configuration = m_problem.space.match(evaluation.asked).configuration) {
                learn(*configuration, evaluation.purpose, evaluation.outcome);
            }
        }
    }
}

void RepetitionPolicy::learn(const problems::Configuration& configuration, Purpose purpose,
                             const problems::Outcome& outcome)
{
    m_observation.learn(configuration, outcome);
    m_is_baseline_rebuilt =
        m_is_baseline_rebuilt || (purpose == Purpose::confirmation && configuration == m_problem.baseline);
    if (outcome.rebuild_seconds > 0) {
        remember(m_rebuilds, outcome.rebuild_seconds, m_options.remembered);
    }
    if (outcome.is_ok() && outcome.run_seconds > 0) {
        const double beside = outcome.seconds - outcome.run_seconds * static_cast<double>(outcome.samples.size() +
                                                                                          outcome.warmups.size());
        m_least_beside = std::min(m_least_beside.value_or(beside), beside);
        m_has_seen_cached = m_has_seen_cached || (purpose != Purpose::first && purpose != Purpose::reduction);
        m_longest_run = std::max(m_longest_run, outcome.run_seconds);
        m_longest_evaluation = std::max(m_longest_evaluation, outcome.seconds);
    }
    // A duplicate was not run, and has only a copy of its original's samples.
    if (!outcome.is_ok() || (purpose != Purpose::first && purpose != Purpose::remeasurement) ||
        outcome.run_seconds == 0) {
        return;
    }
    if (purpose == Purpose::first) {
        remember(m_evaluations, outcome.seconds, m_options.remembered);
    }
    const problems::Assignment options = m_problem.goal_options(configuration);
    const std::vector<double> costs = m_problem.goal.costs(outcome.samples, options);
    const double cost = models::median(costs);
    if ((!m_best || cost < m_best->cost) && (!m_narrowed || problems::lies_in(*m_narrowed, configuration))) {
        m_best = {cost, outcome.run_seconds, median_time(outcome.samples)};
        m_finalist_seconds = outcome.run_seconds;
    }
    if (configuration == m_problem.baseline) {
        m_baseline_seconds = outcome.run_seconds;
    }
    if (const auto spread = models::relative_spread(costs)) {
        remember(m_spreads, *spread, m_options.remembered);
    }
    const std::vector<double> cold = m_problem.goal.costs(outcome.warmups, options);
    if ((costs.size() > 1 || !cold.empty()) && cost != 0) {
        const double warm = cold.empty() ? models::median(std::span(costs).subspan(1)) : cost;
        remember(m_cold_penalties, ((cold.empty() ? costs : cold).front() - warm) / std::abs(cost),
                 m_options.remembered);
    }
}

evaluator::RunPlan RepetitionPolicy::plan_for(const Job& job) const
{
    evaluator::RunPlan run_plan = evaluator::RunPlan::prescribed(m_protocol);
    run_plan.build_scope = m_build_scope;
    run_plan.allows_quick_build = job.purpose != Purpose::confirmation;
    m_observation.apply(job, run_plan);
    if (job.purpose == Purpose::identification) {
        run_plan.warmups = run_plan.fewest_runs = run_plan.most_runs = 0;
        return run_plan;
    }
    const bool is_baseline = job.configuration == m_problem.baseline;
    const bool is_spared = m_wants_slow_runs && m_protocol.cutoff && m_protocol.cutoff->is_default && !job.is_repeat();
    if (const auto cutoff = is_spared ? std::nullopt : m_protocol.cutoff;
        cutoff && m_best && !is_baseline && !job.is_repeat()) {
        const double cold = m_best->seconds * (1 + std::max(0.0, median_or(m_cold_penalties, 0)));
        const double factor =
            m_is_hurried && cutoff->is_default
                ? std::min(cutoff->factor, m_options.hurried_factor + m_options.hurried_noise_factor * noise())
                : cutoff->factor;
        run_plan.cut = {std::max(factor * cold, cold + cutoff->slack), m_best->seconds, m_best->time};
    } else if (cutoff && m_longest_run > 0 && (job.is_repeat() || !is_baseline)) {
        const double stall = std::max(m_options.longest_stall_seconds, job.is_repeat() ? 0 : cutoff->slack);
        const Best best = m_best.value_or(Best{.seconds = m_longest_run});
        run_plan.cut = {m_options.hanging_factor * m_longest_run + stall, best.seconds, best.time};
    }
    if (job.purpose != Purpose::first) {
        run_plan.warmups = m_protocol.warmups.value_or(cold_penalty() > 0 ? 1 : 0);
        run_plan.fewest_runs = run_plan.most_runs = 1;
        return run_plan;
    }
    if (!m_protocol.warmups) {
        const bool is_first = is_baseline || m_longest_run == 0;
        run_plan.warmups = is_first || (m_protocol.repetitions && cold_penalty() > 0) ? 1 : 0;
        run_plan.cold_penalty = run_plan.warmups == 0 ? cold_penalty() : 0;
    }
    if (!m_protocol.repetitions) {
        run_plan.most_runs = m_options.contender_runs;
        run_plan.noise = noise();
        // With two objectives, a loser in the first may be on the front.
        run_plan.cost_to_beat =
            m_best && !is_baseline && !m_problem.goal.second ? std::optional(m_best->cost) : std::nullopt;
    }
    return run_plan;
}

double RepetitionPolicy::repeat_seconds(double run_seconds) const
{
    const int runs = 1 + m_protocol.warmups.value_or(cold_penalty() > 0 ? 1 : 0);
    // The finalists' builds are in the cache by then, so what lies beside the runs is unknown until one has come from
    // it.
    constexpr double k_own_seconds = 0.02; // Of lamarck itself for one evaluation, on a busy machine.
    const double beside = k_own_seconds + (m_has_seen_cached ? std::max(0.0, m_least_beside.value_or(0)) : 0);
    return m_problem.is_deterministic ? 0 : run_seconds * runs + beside;
}

double RepetitionPolicy::round_seconds(int finalists) const
{
    return repeat_seconds(m_baseline_seconds) + finalists * repeat_seconds(m_finalist_seconds);
}

double RepetitionPolicy::rebuild_seconds(int finalists) const
{
    return m_problem.is_deterministic ? 0 : (finalists + (m_is_baseline_rebuilt ? 0 : 1)) * median_or(m_rebuilds, 0);
}

double RepetitionPolicy::usual_evaluation() const
{
    return median_or(m_evaluations, 0);
}

double RepetitionPolicy::noise() const
{
    return median_or(m_spreads, m_options.assumed_noise);
}

double RepetitionPolicy::cold_penalty() const
{
    const double typical = median_or(m_cold_penalties, 0);
    return typical > m_options.noticeable_cold_penalty ? typical : 0;
}

} // namespace lamarck::search
