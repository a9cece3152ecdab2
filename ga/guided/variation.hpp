#pragma once

#include "ga/strategy/guided_options.hpp"
#include "problems/space/space.hpp"
#include "support/random.hpp"

namespace lamarck::ga::guided {

/// Mutations that use what the model knows of each parameter. Their children still have to be settled by a
/// PartialConfiguration.
class Variation {
public:
    /// `relevance` has a positive weight for each parameter. The other arguments must outlive it.
    Variation(const problems::Space& space, std::vector<double> relevance, support::Random& random,
              const BreedingOptions& options);

    /// Changes one gene or a few, the relevant ones more often.
    void mutate(problems::Configuration& configuration);
    void mutate_one(problems::Configuration& configuration);

    /// Draws the genes afresh that seem not to matter. Otherwise all descendants of a good trial would share them, and
    /// the model could never tell them from those that made it good.
    void drift(problems::Configuration& configuration);

private:
    problems::Gene step(const problems::Domain& domain, problems::Gene gene);

    const problems::Space& m_space;
    std::vector<double> m_relevance;
    support::Random& m_random;
    const BreedingOptions& m_options;
};

} // namespace lamarck::ga::guided
