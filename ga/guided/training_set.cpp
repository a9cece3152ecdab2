#include "ga/guided/training_set.hpp"

#include "models/summary.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace lamarck::ga::guided {
namespace {

/// A disturbance only ever slows a run down, so each cost is capped a little above the lower median.
double robust_mean(std::vector<double> costs, double largest_excess)
{
    std::sort(costs.begin(), costs.end());
    const double middle = costs[(costs.size() - 1) / 2];
    for (double& cost : costs) {
        cost = std::min(cost, middle + largest_excess * std::abs(middle));
    }
    return models::mean(costs);
}

/// Fibonacci hashing: the trials with the lowest hashes are spread evenly over the whole search.
TrialId hash_of(const Trial& trial)
{
    return trial.id * 0x9E3779B9U;
}

} // namespace

std::vector<double> costs_of(std::span<const Trial> trials)
{
    double best = std::numeric_limits<double>::infinity();
    for (const Trial& trial : trials) {
        best = std::min(best, trial.cost);
    }
    std::vector<double> costs;
    costs.reserve(trials.size());
    for (const Trial& trial : trials) {
        costs.push_back(trial.lower_bound > best ? *trial.lower_bound : trial.cost);
    }
    return costs;
}

void TrainingSet::add(Trial blank, const Result& result)
{
    auto trial = std::find_if(m_trials.begin(), m_trials.end(), [&](const Trial& one) { return one.id == blank.id; });
    if (trial == m_trials.end()) {
        trial = m_trials.insert(trial, std::move(blank));
        trial->seconds = result.seconds;
    }
    if (m_history[trial->id].state == History::State::ok) {
        // The samples of one evaluation share its circumstances, so together they count as one.
        trial->costs.push_back(models::median(result.costs));
        trial->has_several_samples |= result.costs.size() > 1;
        trial->cost = robust_mean(trial->costs, m_options.largest_excess);
    } else if (!result.is_ok()) {
        trial->costs.clear();
        trial->cost = std::numeric_limits<double>::infinity();
        trial->lower_bound = result.lower_bound;
    }
    if (m_trials.size() > m_options.most_trials) {
        thin_out();
    }
}

std::vector<bool> TrainingSet::indispensable() const
{
    std::vector<std::size_t> order(m_trials.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t a, std::size_t b) { return m_trials[a].cost < m_trials[b].cost; });
    std::vector<bool> is_kept(m_trials.size());
    std::set<std::size_t> populations;
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
        const std::size_t index = order[rank];
        const Trial& trial = m_trials[index];
        const bool leads =
            populations.size() < m_options.most_leaders_kept && populations.insert(trial.population).second;
        is_kept[index] = rank < m_options.best_kept || leads || index + m_options.newest_kept >= m_trials.size() ||
                         m_history.best() == trial.id;
    }
    return is_kept;
}

void TrainingSet::thin_out()
{
    const std::vector<bool> is_kept = indispensable();
    std::vector<TrialId> hashes;
    for (std::size_t index = 0; index < m_trials.size(); ++index) {
        if (!is_kept[index]) {
            hashes.push_back(hash_of(m_trials[index]));
        }
    }
    std::sort(hashes.begin(), hashes.end());
    const auto first_dropped =
        hashes.end() - static_cast<std::ptrdiff_t>(m_trials.size() - m_options.trials_after_thinning);
    std::erase_if(m_trials,
                  [&](const Trial& trial) { return std::binary_search(first_dropped, hashes.end(), hash_of(trial)); });
}

} // namespace lamarck::ga::guided
