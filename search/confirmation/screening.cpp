#include "search/confirmation/screening.hpp"

#include "models/summary.hpp"
#include "search/confirmation/race_candidates.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::search {
namespace {

constexpr double k_share_for_screening = 0.1;
constexpr double k_least_runs_per_evaluation = 10; ///< What an evaluation must cost, in runs.
constexpr double k_most_screened = 10;
constexpr double k_fewest_screening_rounds = 12;
constexpr double k_most_screening_rounds = 20;
constexpr double k_share_before_last_round = 0.7;
constexpr double k_widest_gap = 0.5; ///< A trial that is worse than the best by this share is not just unlucky.

} // namespace

Screening plan_screening(const RepetitionPolicy& policy, const problems::Protocol& protocol, double search_seconds)
{
    const double run = policy.round_seconds(1) - policy.round_seconds(0);
    if (run <= 0 || policy.usual_evaluation() < k_least_runs_per_evaluation * run) {
        return {};
    }
    const double rebuild = policy.rebuild_seconds(1) - policy.rebuild_seconds(0);
    const double seconds = k_share_for_screening * search_seconds;
    const double trials = std::floor(std::min(k_most_screened, seconds / (rebuild + k_fewest_screening_rounds * run)));
    if (trials <= protocol.finalists) {
        return {};
    }
    const double rounds = std::floor(std::min(k_most_screening_rounds, (seconds / trials - rebuild) / run));
    return {static_cast<std::size_t>(trials), static_cast<int>(rounds), trials * (rebuild + rounds * run)};
}

std::vector<results::TrialKey> screen(const Confirmation& confirmation, const Screening& screening)
{
    const results::Search& search = confirmation.study.search();
    RaceCandidates candidates(confirmation.space());
    std::optional<double> best;
    confirmation.reader.cheapest(search.revision, [&](const results::Trial& trial) {
        const double cost = trial.ranked_cost().value();
        if (candidates.all().size() >= screening.trials || (best && cost > *best + k_widest_gap * std::abs(*best))) {
            return true;
        }
        best = candidates.enter(trial) ? best.value_or(cost) : best;
        return false;
    });
    if (std::ssize(candidates.all()) <= confirmation.protocol.finalists) {
        return {};
    }
    // Builds that have left the cache make it dearer than planned.
    const double allowed =
        std::min(2 * screening.seconds, confirmation.dispatcher.seconds_left() - confirmation.reserved_seconds);
    const auto has_used = [&, start = confirmation.study.seconds()](double share) {
        return confirmation.study.seconds() - start > share * allowed;
    };
    const analysis::RaceOptions rules{.candidates = candidates.all().size(),
                                      .rounds = screening.rounds,
                                      .seed = search.plan.settings.seed,
                                      .is_late = [&] { return has_used(k_share_before_last_round); }};
    const auto race = race_in_time(confirmation.dispatcher, rules, candidates.all(), [&] { return has_used(1); });
    std::vector<std::pair<double, results::TrialKey>> ranked;
    for (std::size_t index = 0; race && index < race->candidates.size(); ++index) {
        if (!race->candidates[index].has_failed) {
            ranked.emplace_back(models::median(race->candidates[index].costs), candidates.all()[index].trial);
        }
    }
    std::sort(ranked.begin(), ranked.end());
    std::vector<results::TrialKey> trials;
    trials.reserve(ranked.size());
    for (const auto& [cost, trial] : ranked) {
        trials.push_back(trial);
    }
    return trials;
}

} // namespace lamarck::search
