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
                                                const std::vector<KnownTrial>& candidates,
                                                const std::function<bool()>& is_out_of_time)
{
    struct OutOfTime : std::exception {};
    try {
        return analysis::run_race(rules, [&](std::size_t candidate) {
            if (is_out_of_time()) {
                throw OutOfTime();
            }
            return dispatcher.run_again(candidates[candidate]);
        });
    } catch (const OutOfTime&) {
        return std::nullopt;
    }
}

} // namespace lamarck::search
