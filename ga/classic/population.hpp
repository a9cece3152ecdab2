#pragma once

#include "ga/strategy/operators.hpp"
#include "ga/strategy/strategy.hpp"
#include "problems/space/partial_configuration.hpp"
#include "support/random.hpp"

namespace lamarck::ga {

/// One population of the published algorithm, from generation to generation.
class Population {
public:
    Population(const Context& context, std::size_t index);

    /// The next child of this generation that needs an evaluation; nothing once all have been bred. Children that
    /// violate a constraint are discarded, and known ones take their result from the history.
    std::optional<Proposal> next_child();

    /// Takes the result of a trial, and says whether a child was waiting for it.
    bool take_result(TrialId trial);

    /// Adds an individual from elsewhere to this generation's children.
    void add_migrant(Individual individual);

    bool is_waiting() const { return !m_awaited.empty(); }

    /// It had to draw at random, and the space had nothing new.
    bool is_exhausted() const { return m_is_exhausted; }

    /// Replaces the parents by the survivors, or starts afresh after the last generation or on stagnation.
    void advance();

    /// Counts on through restarts.
    std::size_t generation() const { return m_generation; }

    /// Null before the first generation has ended, and after a restart.
    const Individual* best() const { return m_parents.empty() ? nullptr : &m_parents.front(); }

private:
    struct Awaited {
        TrialId trial = 0;
        problems::Configuration configuration;
    };

    std::optional<Proposal> breed();
    std::optional<Proposal> draw();
    void add_child(TrialId trial, const problems::Configuration& asked);

    Context m_context;
    std::size_t m_index;
    support::Random m_random;
    problems::PartialConfiguration m_partial;
    std::vector<Individual> m_parents; ///< Best first.
    std::vector<double> m_fitness;
    std::vector<Individual> m_children;
    std::vector<Individual> m_migrants;
    std::vector<Awaited> m_awaited;
    std::size_t m_bred = 0;
    std::size_t m_generation = 0;
    std::size_t m_age = 0;      ///< Generations since the start or the last restart.
    std::size_t m_stagnant = 0; ///< Generations since the best improved.
    bool m_is_exhausted = false;
};

} // namespace lamarck::ga
