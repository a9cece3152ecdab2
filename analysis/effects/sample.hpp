#pragma once

#include "analysis/effects/effects.hpp"
#include "models/rules/design.hpp"

namespace lamarck::analysis {

/// Costs as the regression sees them: logarithms where the objective is positive, shifted and divided to a spread of
/// about 1. Lower is better.
struct CostScale {
    bool is_relative = true;
    double sign = 1; ///< -1 if the objective is maximised.
    double unit = 1;
    double negligible = 0; ///< A smaller effect is not said to matter. On this scale, like the next.
    double tolerance = 0;

    /// A difference on this scale as a change of the objective.
    double change_of(double difference) const;

    /// Likewise, but as how much worse it is, whatever the direction.
    double size_of(double difference) const;
};

/// A part of the rows to fit on.
struct Resample {
    models::RowSet rows;
    double inflation = 1; ///< From the squared deviation of an estimate on it to the variance of that on all rows.
};

/// The working trials as rows of a regression.
struct Sample {
    std::vector<std::size_t> trials; ///< Of each row.

    /// A variable for each slot, and then two that absorb what belongs to no parameter: the search that made a trial,
    /// and when.
    models::Design design;
    std::vector<double> response;
    CostScale scale{};
    Resampling resampling = Resampling::trials;
    std::size_t units = 0;
    std::vector<Resample> resamples;
    EffectsOptions options{}; ///< For all that is computed from the sample.
};

Sample draw_sample(const Evidence& evidence, problems::Direction direction, std::uint64_t seed,
                   const EffectsOptions& options);

} // namespace lamarck::analysis
