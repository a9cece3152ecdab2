#include "search/dispatch/progress_tracker.hpp"

#include <algorithm>

namespace lamarck::search {
namespace {

std::optional<double> lower(std::optional<double> a, std::optional<double> b)
{
    return a && b ? std::min(a, b) : a ? a : b;
}

} // namespace

ProgressTracker::ProgressTracker(const Study& study, const problems::Problem& problem)
    : m_problem(problem), m_study(study),
      m_total(study.search().plan.is_turn() ? std::nullopt : study.search().plan.budget),
      m_trials(study.search().plan.proxy_trials)
{
    const results::Reader& reader = study.writer().reader();
    const results::Search& search = study.search();
    if (search.plan.settings.sweep) {
        const std::size_t length = study.tuner().history().size() - study.earlier_trials() + study.tuner().sweep_left();
        m_total = std::min(length, m_total.value_or(length));
    }
    for (const auto& [status, count] : reader.tally(search.key)) {
        m_trials += count;
        m_failures += status == problems::Status::ok ? 0 : count;
    }
    for (const results::Search& other : reader.searches(search.revision)) {
        if (other.winner && other.key != search.key) {
            const results::Trial trial = reader.trial(*other.winner);
            if (study.tuner().space().match(trial.asked).configuration) {
                m_earlier_cost = lower(m_earlier_cost, trial.ranked_cost());
            }
        }
    }
    if (problem.baseline) {
        const auto baseline = reader.find_trial(search.revision, problem.space.searched(*problem.baseline));
        m_baseline_cost = baseline ? baseline->ranked_cost() : std::nullopt;
    }
}

bool ProgressTracker::count(const StoredResult& stored)
{
    m_trials += stored.job.is_repeat() ? 0 : 1;
    m_failures += stored.job.is_repeat() || stored.cost ? 0 : 1;
    if (stored.job.configuration == m_problem.baseline) {
        m_baseline_cost = m_study.writer().reader().trial(stored.trial).ranked_cost();
    }
    return stored.is_new_winner && (!m_earlier_cost || m_study.winner_cost() < m_earlier_cost);
}

Progress ProgressTracker::progress() const
{
    const results::Plan& plan = m_study.search().plan;
    Progress progress{m_trials, m_failures, m_total, m_study.seconds()};
    if (plan.seconds) {
        progress.seconds_left = std::max(0.0, *plan.seconds - progress.seconds);
    }
    if (m_total && m_trials > 0) {
        const auto left = static_cast<double>(*m_total - std::min(*m_total, m_trials));
        progress.seconds_left = lower(progress.seconds_left, left * progress.seconds / static_cast<double>(m_trials));
    }
    if (const auto cost = lower(m_study.winner_cost(), m_earlier_cost)) {
        progress.best = m_problem.goal.cost_of(*cost);
        progress.speedup = m_baseline_cost ? m_problem.goal.gain(*cost, *m_baseline_cost) : std::nullopt;
    }
    return progress;
}

} // namespace lamarck::search
