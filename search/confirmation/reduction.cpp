#include "search/confirmation/reduction.hpp"

#include "ga/reduction.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::search {
using problems::Configuration;
using results::Trial;
using results::TrialKey;
namespace {

std::vector<ga::Individual> working_trials(const Confirmation& confirmation)
{
    std::vector<ga::Individual> seen;
    confirmation.reader.each_trial(confirmation.study.search().revision, [&](const Trial& trial) {
        if (auto configuration =
                trial.cost ? confirmation.problem.space.match(trial.asked).configuration : std::nullopt) {
            seen.push_back({std::move(*configuration), *trial.ranked_cost()});
        }
    });
    return seen;
}

/// Nothing if it fails, or has no trial and the budget has only `reserve` left.
std::optional<Trial> trial_of(const Confirmation& confirmation, const Configuration& configuration, std::size_t reserve)
{
    auto trial = confirmation.reader.find_trial(confirmation.study.search().revision,
                                                confirmation.problem.space.searched(configuration));
    if (!trial && confirmation.study.has_budget_for(reserve + 1) && confirmation.has_time_for(1)) {
        const Job job = confirmation.study.add_job(std::nullopt, configuration, results::Purpose::reduction);
        trial = confirmation.reader.trial(confirmation.dispatcher.run(job).trial);
    }
    return trial && trial->cost ? trial : std::nullopt;
}

Configuration asked_of(const Confirmation& confirmation, const Trial& trial)
{
    return confirmation.problem.space.match(trial.asked).configuration.value();
}

/// The highest cost that counts as no loss. The winner's own was lucky, and the machine may have changed since.
std::optional<double> bound_for(const Confirmation& confirmation, const Trial& winner, double noise)
{
    if (confirmation.problem.is_deterministic) {
        return winner.cost;
    }
    std::vector<double> fresh;
    for (int run = 0; run < confirmation.options.fresh_runs; ++run) {
        const auto cost = confirmation.dispatcher.run_again({winner.key, asked_of(confirmation, winner)});
        if (!cost) {
            return std::nullopt;
        }
        fresh.push_back(*cost);
    }
    const double cost =
        std::max(*std::min_element(fresh.begin(), fresh.end()), winner.ranked_cost().value() / confirmation.correction);
    return cost +
           std::abs(cost) * std::min(confirmation.options.most_forgiven, confirmation.options.negligible + noise);
}

} // namespace

TrialKey drop_idle_settings(const Confirmation& confirmation, TrialKey winner, std::size_t reserve)
{
    const Trial trial = confirmation.reader.trial(winner);
    if (!trial.cost || !trial.outcome.identity) {
        return winner;
    }
    const ga::Reduction reduction(confirmation.space(), confirmation.problem.baseline.value());
    const Configuration start = asked_of(confirmation, trial);
    // Many settings do change the binary, and their builds run side by side. So each is first tried alone, as far as
    // the limits allow. The stored identity may rest on other names in the folder than these do.
    ga::Reduction::Group idle = reduction.changed(start, working_trials(confirmation));
    // One build is kept for trying them together, and time for that and for the trial of the result.
    idle.resize(std::max<std::size_t>(confirmation.affordable_builds(idle.size() + 1, 2), 1) - 1);
    if (idle.empty()) {
        return winner;
    }
    confirmation.dispatcher.count_extra_builds(idle.size());
    std::vector<Configuration> singles{start};
    for (const problems::Slot slot : idle) {
        singles.push_back(reduction.reverted(start, {slot}).value_or(start));
    }
    const JobRunner::Identities identities = confirmation.dispatcher.identify(singles);
    const std::optional<support::Digest> identity = identities.front();
    if (!identity) {
        return winner;
    }
    for (std::size_t single = identities.size() - 1; single > 0; --single) {
        if (identities[single] != identity) {
            idle.erase(idle.begin() + static_cast<std::ptrdiff_t>(single - 1));
        }
    }
    const auto is_duplicate = [&](const Configuration& simpler) {
        if (confirmation.affordable_builds(1, 1) == 0) {
            return false;
        }
        confirmation.dispatcher.count_extra_builds(1);
        return confirmation.dispatcher.identify({simpler}).front() == identity;
    };
    const auto duplicate = trial_of(confirmation, reduction.reduce(start, idle, is_duplicate), reserve);
    return duplicate ? duplicate->key : winner;
}

TrialKey drop_useless_settings(const Confirmation& confirmation, TrialKey winner, double noise)
{
    // Another finalist may win the race, and then needs a trial for its reduced form.
    const std::size_t reserve = confirmation.problem.is_deterministic ? 0 : 1;
    const ga::Reduction reduction(confirmation.space(), confirmation.problem.baseline.value());
    // Runs can drop many settings at once, so they come first if builds cannot test all of them.
    const Trial unreduced = confirmation.reader.trial(winner);
    const std::size_t builds = unreduced.cost ? reduction.changed(asked_of(confirmation, unreduced)).size() + 1 : 0;
    const bool is_idle_first = confirmation.affordable_builds(builds, 2) == builds;
    winner = is_idle_first ? drop_idle_settings(confirmation, winner, reserve) : winner;
    const Trial start = confirmation.reader.trial(winner);
    const auto bound =
        start.cost && confirmation.has_time_for(1) ? bound_for(confirmation, start, noise) : std::nullopt;
    if (!bound) {
        return winner;
    }
    const Configuration asked = asked_of(confirmation, start);
    reduction.reduce(asked, reduction.changed(asked, working_trials(confirmation)), [&](const Configuration& simpler) {
        const auto trial = trial_of(confirmation, simpler, reserve + (is_idle_first ? 0 : 1));
        if (!trial) {
            return false;
        }
        // A disturbance only ever slows a run down, so a narrow miss gets a second chance.
        const double cost = *trial->ranked_cost() / confirmation.correction;
        const bool is_narrow = !confirmation.problem.is_deterministic && cost <= *bound + std::abs(*bound) * 4 * noise;
        const bool is_as_good =
            cost <= *bound || (is_narrow && confirmation.has_time_for(1) &&
                               confirmation.dispatcher.run_again({trial->key, simpler}).value_or(cost) <= *bound);
        winner = is_as_good ? trial->key : winner;
        return is_as_good;
    });
    return is_idle_first ? winner : drop_idle_settings(confirmation, winner, reserve);
}

} // namespace lamarck::search
