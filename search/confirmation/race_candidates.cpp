#include "search/confirmation/race_candidates.hpp"

#include <algorithm>

namespace lamarck::search {

std::optional<std::size_t> RaceCandidates::enter(const results::Trial& trial)
{
    auto configuration = trial.cost ? m_space.match(trial.asked).configuration : std::nullopt;
    if (!configuration) {
        return std::nullopt;
    }
    const support::Digest identity = trial.outcome.identity.value_or(configuration->digest());
    const auto position = std::find(m_identities.begin(), m_identities.end(), identity) - m_identities.begin();
    if (position == std::ssize(m_identities)) {
        m_identities.push_back(identity);
        m_candidates.push_back({trial.key, std::move(*configuration)});
    }
    return position;
}

std::size_t RaceCandidates::enter_apart(KnownTrial candidate)
{
    m_identities.push_back(candidate.configuration.digest());
    m_candidates.push_back(std::move(candidate));
    return m_candidates.size() - 1;
}

std::optional<results::RaceResult> race_in_time(Dispatcher& dispatcher, const analysis::RaceOptions& rules,
                                                const std::vector<KnownTrial>& candidates)
{
    struct OutOfTime : std::exception {};
    try {
        return analysis::run_race(rules, [&](std::size_t candidate) {
            const double left_after = dispatcher.seconds_left() - dispatcher.policy().round_seconds(0);
            if (dispatcher.is_late() && left_after < -tolerated_overrun(dispatcher)) {
                throw OutOfTime();
            }
            return dispatcher.run_again(candidates[candidate]);
        });
    } catch (const OutOfTime&) {
        return std::nullopt;
    }
}

double tolerated_overrun(const Dispatcher& dispatcher)
{
    constexpr double k_share = 0.015;
    constexpr double k_least_seconds = 1;
    return std::max(k_share * dispatcher.time_limit(), k_least_seconds);
}

} // namespace lamarck::search
