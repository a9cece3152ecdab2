#pragma once

#include "knowledge/transfer/family_model.hpp"
#include "problems/fixing/fixed_parameters.hpp"

namespace lamarck::knowledge {

/// The factors were chosen so that the expected cost matches the real one on measured tables.
struct NarrowingOptions {
    double largest_cost =
        0.015;                 ///< The share of the best performance that all fixing together may be expected to cost.
    double fewest_trials = 20; ///< Nothing is fixed on shorter searches,
    double enough_coverage = 0.5;       ///< unless they have measured this share of the space.
    double share_of_near_source = 0.25; ///< The winner of a source with this share keeps its value.
    std::size_t scenarios = 400;
    double least_shift = 0.5;           ///< The deviation of the steps by which an ordered parameter's optimum moves,
    double shift_per_disagreement = 8;  ///< and what the sources' disagreement adds to it.
    double neighbour_correlation = 0.7; ///< Of the errors at neighbouring values.
    double least_deviation = 0.01;      ///< A regret's deviation has this part, and parts for
    double source_factor = 0.7;         ///< the source's own deviation,
    double dissimilarity_factor = 0.3;  ///< the root of its dissimilarity,
    double disagreement_factor = 0.5;   ///< and the sources' disagreement.
};

/// A smaller space that is expected to hold the optimum, or something nearly as good.
struct Narrowing {
    problems::FixedParameters fixed_parameters; ///< Consistent. The recommended configuration obeys them.
    double expected_cost = 0;                   ///< As a share of the best performance.
    problems::Configuration configuration;      ///< The baseline, changed no more than they demand.
};

/// Draws scenarios of what each value of a parameter costs on the model's problem, and removes the values that would be
/// missed least. The values of `kept` stay, and so do those of the winners of the nearest sources. A domain
/// too large to compare every value stays whole.
Narrowing narrow(const FamilyModel& model, const std::optional<problems::Configuration>& kept,
                 const NarrowingOptions& options = {});

} // namespace lamarck::knowledge
