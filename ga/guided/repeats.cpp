#include "ga/guided/repeats.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::ga::guided {
namespace {

double standard_error(const Posterior& posterior, std::size_t evaluations)
{
    const double noise = posterior.measured_noise().value_or(posterior.kernel().noise);
    return std::sqrt(noise / static_cast<double>(evaluations));
}

std::size_t evaluations_of(const Trial& trial, const std::vector<Pending>& pending)
{
    return trial.costs.size() +
           std::count_if(pending.begin(), pending.end(), [&](const Pending& one) { return one.trial == trial.id; });
}

} // namespace

bool RepeatSchedule::is_due(const RemainingBudget& remaining, const RepeatOptions& options) const
{
    if (m_new_trials < options.fewest_trials) {
        return false;
    }
    const std::size_t asks = m_new_trials + m_repeats;
    // Where the end is unknown, the repeats are spread over the search.
    return remaining.left ? *remaining.left * options.asks_per_repeat <= asks + *remaining.left
                          : (m_repeats + 1) * options.asks_per_repeat <= asks + 1;
}

const Trial* next_to_repeat(const Posterior& posterior, const std::vector<Pending>& pending,
                            const RepeatOptions& options)
{
    const auto& ranking = posterior.ranking();
    const auto half_width = [&](const Trial* trial) {
        return options.confidence_width * standard_error(posterior, evaluations_of(*trial, pending));
    };
    const double leaders_worst = ranking.front().estimate + half_width(ranking.front().trial);
    bool is_open = !posterior.measured_noise();
    const Trial* chosen = nullptr;
    double lowest = leaders_worst;
    for (std::size_t rank = 0; rank < std::min(ranking.size(), options.contenders); ++rank) {
        const Trial* trial = ranking[rank].trial;
        const double at_best = ranking[rank].estimate - half_width(trial);
        is_open = is_open || (rank > 0 && at_best < leaders_worst);
        if (at_best < lowest && evaluations_of(*trial, pending) < options.most_evaluations) {
            chosen = trial;
            lowest = at_best;
        }
    }
    return is_open && ranking.size() > 1 ? chosen : nullptr;
}

std::optional<TrialId> choose_winner(const Posterior& posterior, const History& history, const RepeatOptions& options)
{
    std::optional<TrialId> winner;
    double lowest = 0;
    for (const Posterior::RankedTrial& ranked : posterior.ranking()) {
        const Trial& trial = *ranked.trial;
        const double cautious =
            ranked.estimate + options.winners_penalty * standard_error(posterior, trial.costs.size());
        if (!history[trial.id].is_foreign && (!winner || cautious < lowest)) {
            winner = trial.id;
            lowest = cautious;
        }
    }
    return winner;
}

} // namespace lamarck::ga::guided
