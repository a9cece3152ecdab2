#include "ga/sweep/shared_sample.hpp"

#include "problems/space/sampler.hpp"
#include "support/random.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

namespace lamarck::ga {
using problems::Configuration;
using problems::Domain;
namespace {

constexpr std::uint64_t k_most_hashed_values = 256;
constexpr std::uint64_t k_attempts_per_group = 200;
constexpr std::size_t k_most_stale_draws = 100;

/// Draws one parameter by rendezvous hashing: each value gets a hash and the lowest wins, so adding or removing a value
/// changes only the draws that this value wins.
class RendezvousSampler {
public:
    explicit RendezvousSampler(const problems::Parameter& parameter)
        : m_domain(parameter.domain), m_name(support::digest_of(parameter.name).low)
    {
        if (m_domain.start() == Domain::Start::uniform && m_domain.size() <= k_most_hashed_values) {
            for (std::uint64_t rank = 0; rank < m_domain.size(); ++rank) {
                const problems::Value value = m_domain.value(m_domain.at(rank));
                // 4 and 4.0 are one value.
                const std::string text = (value.is_number() ? problems::Value(value.real()) : value).str();
                m_values.push_back(hash_pair(m_name, support::digest_of(text).low));
            }
        }
    }

    problems::Gene draw(std::uint64_t turn) const
    {
        if (m_values.empty()) {
            support::Random random(turn, m_name);
            return m_domain.draw(random);
        }
        const auto winner = std::min_element(m_values.begin(), m_values.end(), [&](std::uint64_t a, std::uint64_t b) {
            return hash_pair(turn, a) < hash_pair(turn, b);
        });
        return m_domain.at(winner - m_values.begin());
    }

private:
    const Domain& m_domain;
    std::uint64_t m_name;
    std::vector<std::uint64_t> m_values; ///< By rank. Empty where the domain draws for itself.
};

class SharedDraws {
public:
    SharedDraws(const problems::Space& space, std::uint64_t seed)
        : m_samplers(space.parameters().begin(), space.parameters().end()), m_partial(space), m_sampler(space),
          m_random(seed)
    {
    }

    Configuration draw(std::uint64_t turn)
    {
        Configuration result = m_partial.configuration();
        std::optional<Configuration> spare;
        for (const problems::Group& group : m_partial.space().groups()) {
            const bool is_drawn = draw_group(group, turn);
            if (!is_drawn && !spare) {
                spare = m_sampler.draw(m_random);
            }
            for (const problems::Slot slot : group.parameters) {
                result.genes[slot] = (is_drawn ? m_partial.configuration() : *spare).genes[slot];
            }
        }
        return result;
    }

    std::optional<Configuration> draw_new(const problems::Sampler::IsKnown& is_known)
    {
        return m_sampler.draw_new(m_random, is_known);
    }

private:
    bool draw_group(const problems::Group& group, std::uint64_t turn)
    {
        for (std::uint64_t attempt = 0; attempt < k_attempts_per_group; ++attempt) {
            const auto passes = [&](const problems::Step& step) {
                if (m_partial.open(step.slot)) {
                    m_partial.set(step.slot, m_samplers[step.slot].draw(hash_pair(turn, attempt)));
                }
                return m_partial.first_violated(step) == nullptr;
            };
            if (std::all_of(group.steps.begin(), group.steps.end(), passes)) {
                return true;
            }
        }
        return false;
    }

    std::vector<RendezvousSampler> m_samplers; ///< By slot.
    problems::PartialConfiguration m_partial;
    problems::Sampler m_sampler; ///< For groups where valid settings are rare, and for the last of a small space.
    support::Random m_random;
};

} // namespace

std::vector<Configuration> shared_sample(const problems::Space& space, std::size_t count, std::uint64_t seed)
{
    SharedDraws draws(space, seed);
    std::unordered_set<support::Digest, support::DigestHash> seen;
    const auto is_seen = [&](const Configuration& configuration) { return seen.contains(configuration.digest()); };
    std::vector<Configuration> sample;
    for (std::size_t turn = 0, stale = 0; sample.size() < count; ++turn) {
        auto drawn = stale < k_most_stale_draws ? draws.draw(hash_pair(seed, turn)) : draws.draw_new(is_seen);
        if (!drawn) {
            break;
        }
        if (!seen.insert(drawn->digest()).second) {
            ++stale;
            continue;
        }
        sample.push_back(std::move(*drawn));
        stale = stale < k_most_stale_draws ? 0 : stale;
    }
    return sample;
}

std::uint64_t hash_pair(std::uint64_t first, std::uint64_t second)
{
    const std::array both{first, second};
    return support::digest_of(std::as_bytes(std::span(both))).low;
}

} // namespace lamarck::ga
