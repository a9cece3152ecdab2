#pragma once

#include "ga/guided/posterior.hpp"
#include "ga/strategy/settings.hpp"

namespace lamarck::ga::guided {

/// A population just before it breeds. A change of the training set invalidates it.
struct Island {
    std::vector<const Trial*> elites; ///< Best first. There may be none.
    std::vector<const Trial*> mates;  ///< All its working trials, and the migrants. They only take part in crossover.
    std::vector<const Trial*> better_leaders; ///< The best trial of each population that is better.
    models::Kernel niche_metric;              ///< Measures the distance between niches. Its weights add up to 1.
    float niche_radius = 0;

    /// True if the point is within the niche radius of one of the better leaders.
    bool is_in_other_niche(std::span<const float> point) const;
};

/// Divides the trials and the proposals among the populations. They share one model, which would draw them all to the
/// same place, so each keeps away from the best trials of the better ones.
class Islands {
public:
    /// The settings must outlive the islands.
    explicit Islands(const Settings& settings);

    /// The population that makes the next proposal. They take turns, but `leading` also gets every second one, so that
    /// the best region is still explored in depth where populations are many.
    std::size_t next_turn(std::optional<std::size_t> leading);

    Island island(std::size_t population, const Posterior& posterior) const;

    /// Counts a proposal, and returns its generation.
    std::size_t count_proposal(std::size_t population)
    {
        return m_proposals[population]++ / m_settings.population_size;
    }

private:
    bool receives(std::size_t population, std::size_t source) const;

    const Settings& m_settings;
    std::vector<std::vector<std::size_t>> m_routes;
    std::vector<std::size_t> m_proposals;
    std::size_t m_turn = 0;
    bool m_was_extra_turn = false;
};

} // namespace lamarck::ga::guided
