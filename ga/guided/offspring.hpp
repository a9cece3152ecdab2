#pragma once

#include "ga/guided/acquisition_function.hpp"
#include "ga/guided/islands.hpp"
#include "ga/guided/surrogate.hpp"
#include "ga/guided/variation.hpp"
#include "ga/strategy/strategy.hpp"
#include "problems/space/partial_configuration.hpp"

#include <unordered_set>

namespace lamarck::ga::guided {

/// A configuration that could be proposed.
struct Child {
    problems::Configuration configuration;
    std::vector<TrialId> parents; ///< Its nearest measured ancestors; none if it was drawn at random.
    double acquisition_value = 0;
};

/// The children that a population breeds for one proposal. All are valid, distinct and new to the history.
class Offspring {
public:
    /// All arguments must outlive it.
    Offspring(const Context& context, const Surrogate& surrogate, const AcquisitionFunction& acquisition_function,
              const Island& island, support::Random& random);

    /// Breeds from the elites, and then from the most promising children. `earlier` ones compete again.
    /// Returns the few best, best first; none if no new child was found. Call it once.
    std::vector<Child> breed_children(std::vector<Child> earlier);

    /// Likewise, but all children differ from the best elite in one gene.
    std::vector<Child> breed_neighbours();

private:
    void add_round(std::size_t count, const std::function<Child()>& breed);
    std::vector<Child> survivors();
    Child child_of_elites();
    Child grandchild(std::size_t scored);
    std::size_t pick_rank(std::size_t count, double mean_rank);
    void admit(Child child);
    void score_new_children();

    const Context& m_context;
    const BreedingOptions& m_options;
    const Encoding& m_encoding;
    const AcquisitionFunction& m_acquisition_function;
    const Island& m_island;
    support::Random& m_random;
    Variation m_variation;
    problems::PartialConfiguration m_partial;
    std::unordered_set<support::Digest, support::DigestHash> m_seen;
    std::vector<Child> m_children; ///< The scored ones, best first, and then the unscored ones.
    models::Points m_points;       ///< Of the unscored children.
};

} // namespace lamarck::ga::guided
