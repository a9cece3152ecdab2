#pragma once

#include <cstddef>

namespace lamarck::models {

/// The tuning constants of find_rules.
struct RuleSearchOptions {
    std::size_t longest_rule = 3;             ///< In conditions.
    std::size_t most_rules_held = 60;         ///< In one regression.
    int opening_rounds = 2;                   ///< The first rounds, which only try rules of one condition.
    int most_rounds = 12;                     ///< After those. The search ends earlier once its choice is stable.
    std::size_t new_rules_per_round = 30;     ///< Of one condition, and as many longer ones.
    std::size_t new_rules_per_base = 3;       ///< The extensions of any one rule in a round.
    std::size_t most_single_conditions = 100; ///< If there are no more, all of them are candidates in every round.
    std::size_t substitutes = 2;              ///< The similar conditions that are tried in place of each chosen one.
    double least_similarity = 0.25;           ///< The squared correlation that such a substitute needs.
    double pair_effort = 3e7; ///< All pairs of conditions are tried if that reads at most this many codes.

    double outlier_deviations = 2.5;           ///< Residuals are clipped at this many deviations.
    int most_huber_steps = 25;                 ///< The iterations of the robust fit.
    double converged_share = 0.03;             ///< They end once no value moves by this share of the clipping limit.
    std::size_t fewest_rows_for_outliers = 40; ///< In fewer rows, an outlier cannot be told from an effect.
    std::size_t most_narrow_rows = 10;         ///< A rule that sets only this many rows apart may just cover outliers.
    double least_surprise = 13;                ///< Such a rule is kept if the chance of that is below exp(-this).

    std::size_t highest_degree = 3;  ///< Of the polynomial trend within a band.
    std::size_t rows_per_degree = 4; ///< The rows that a band needs for each degree.
};

} // namespace lamarck::models
