#pragma once

#include "models/rules/options.hpp"

#include <cstddef>

namespace lamarck::analysis {

/// The tuning constants of estimate_effects. A loss is what the model's score loses without a parameter, in twice the
/// logarithm of the odds.
struct EffectsOptions {
    std::size_t most_sampled_rows = 10'000;   ///< More trials than this sharpen no conclusion, so a sample is taken.
    std::size_t most_sampled_codes = 600'000; ///< Limits rows times parameters, to bound the time in a wide space.
    std::size_t fewest_sampled_rows = 2'000;  ///< That limit never cuts the sample below this.
    std::size_t periods = 8; ///< The history is cut into this many, whose effects absorb a drift of the machine.
    std::size_t most_counterfactual_rows = 1000; ///< For averaging over a change that makes other parameters active.

    std::size_t fewest_units = 3;    ///< Searches or populations are the units of resampling if there are this many.
    double largest_unit_share = 0.6; ///< None of them may hold more than this share of the rows.
    std::size_t stretches = 16;      ///< Otherwise the rows are divided into this many units.
    std::size_t folds = 4;           ///< A resample leaves out one unit in this many.
    std::size_t fold_rounds = 5;     ///< How often the units are dealt into folds.
    std::size_t fewest_rows_for_folds = 40; ///< With fewer rows, units are left out one at a time.
    double least_stability = 0.8;           ///< The share of the resamples that must repeat a finding.

    double deviations_per_negligible = 4; ///< Residuals count as at least a negligible effect divided by this.
    double model_error = 0.04;            ///< They also count as at least this share of the costs' deviation.
    std::size_t fewest_rows_per_cell = 2; ///< For each of the four combinations of levels in an interaction.

    double decisive_loss = 6;           ///< A parameter with this loss is needed. It is odds of 20 to 1.
    double equal_rival_loss = 0.5;      ///< Below this loss, a rival fits the trials just as well.
    double overwhelming_loss = 40;      ///< With this loss it matters even if no single level has a supported change.
    double patch_loss_per_pair = 0.125; ///< Per pair of rules, the loss discounted if it has no rule of its own.
    /// A change of this many standard errors counts even if no rule has it. Chance gives 4.5 once in 100,000 times.
    double significant_score = 4.5;

    models::RuleSearchOptions rule_search{};
};

} // namespace lamarck::analysis
