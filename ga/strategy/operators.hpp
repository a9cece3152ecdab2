#pragma once

#include "ga/strategy/classic_options.hpp"
#include "ga/strategy/history.hpp"
#include "problems/space/space.hpp"

#include <span>

/// The genetic operators of Haspel's algorithm. Their children still have to be settled by a PartialConfiguration.
namespace lamarck::ga {

/// A configuration that worked, as the generator's repairs left it.
struct Individual {
    problems::Configuration configuration;
    double cost = 0;
    TrialId trial = 0;
};

/// For roulette selection: 1 / cost. Where the objective is maximised it is the objective itself, and where the
/// costs have no common sign, so that neither means anything, it falls with the rank.
std::vector<double> fitness_of(std::span<const Individual> individuals);

/// Each gene from either parent with equal chance.
problems::Configuration cross(const problems::Configuration& mother, const problems::Configuration& father,
                              support::Random& random);

/// One step of a gene. In a small or unordered domain that is any other value. In a larger one it is one or two steps
/// up or down, or sometimes a fresh draw.
problems::Gene mutate_gene(const problems::Domain& domain, problems::Gene gene, support::Random& random,
                           const MutationOptions& options = {});

/// Mutates one gene among those that are active and have a choice.
void mutate(const problems::Space& space, problems::Configuration& configuration, support::Random& random,
            const MutationOptions& options = {});

/// Keeps the `count` individuals with the lowest costs, best first.
void keep_best(std::vector<Individual>& individuals, std::size_t count);

} // namespace lamarck::ga
