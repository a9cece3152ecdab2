#include "service/search/drift_watch.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::service {
namespace {

constexpr std::size_t k_trials_between_checks = 10;

} // namespace

std::optional<analysis::Drift> baseline_drift(const results::Reader& reader, const problems::Problem& problem,
                                              results::TrialKey baseline)
{
    const problems::Assignment options = problem.goal_options(problem.baseline.value());
    std::map<std::string, std::vector<double>> by_node;
    for (const results::Evaluation& evaluation : reader.evaluations(baseline)) {
        // Only our own runs are known to be in the order of time.
        if (evaluation.outcome.is_ok() && evaluation.outcome.run_seconds > 0) {
            const std::vector<double> more = problem.goal.costs(evaluation.outcome.samples, options);
            std::vector<double>& costs = by_node[evaluation.outcome.node];
            costs.insert(costs.end(), more.begin(), more.end());
        }
    }
    // A difference between nodes is no drift.
    const auto busiest = std::max_element(
        by_node.begin(), by_node.end(), [](const auto& a, const auto& b) { return a.second.size() < b.second.size(); });
    return busiest == by_node.end() ? std::nullopt : analysis::find_drift(busiest->second);
}

std::string describe(const analysis::Drift& drift)
{
    return fmt::format("The machine has drifted: the baseline measures {:.0f} % {} than at first. That can mislead the "
                       "search, but not a confirmation, whose runs are interleaved.",
                       100 * std::abs(drift.change), drift.change > 0 ? "worse" : "better");
}

DriftWatch::DriftWatch(const results::Reader& reader, const results::Search& search, const problems::Problem& problem,
                       Listener& listener)
    : m_reader(reader), m_problem(problem), m_listener(listener)
{
    const auto stored = reader.find_trial(search.revision, problem.space.searched(problem.baseline.value()));
    m_baseline = stored && stored->cost ? std::optional(stored->key) : std::nullopt;
}

std::optional<results::TrialKey> DriftWatch::take_due()
{
    if (m_trials - m_trials_at_check < std::max(k_trials_between_checks, m_trials_at_check / k_trials_between_checks)) {
        return std::nullopt;
    }
    m_trials_at_check = m_trials;
    return m_baseline;
}

void DriftWatch::count(const Receipt& receipt)
{
    if (receipt.job.purpose == results::Purpose::first) {
        ++m_trials;
        m_baseline = receipt.cost && receipt.job.configuration == m_problem.baseline ? receipt.trial : m_baseline;
    } else if (receipt.job.purpose != results::Purpose::drift || receipt.trial != m_baseline) {
        return;
    } else if (!receipt.cost) {
        m_listener.on_note("Warning: the baseline worked before and has failed now: " + receipt.outcome.message);
    } else {
        const auto drift = baseline_drift(m_reader, m_problem, receipt.trial);
        const bool is_drifted = drift && drift->is_significant;
        if (!std::exchange(m_is_drifted, is_drifted) && is_drifted) {
            m_listener.on_note(describe(*drift));
        }
    }
}

} // namespace lamarck::service
