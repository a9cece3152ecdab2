#pragma once

#include <optional>
#include <span>

namespace lamarck::analysis {

/// How the machine has changed, as seen in the baseline.
struct Drift {
    std::size_t runs = 0;
    double change = 0;           ///< Of the cost, from the first runs to the last, as a share. Positive is worse.
    bool is_significant = false; ///< Noticeable, and beyond the noise.
};

/// The first runs are compared with the last ones by Welch's test.
struct DriftOptions {
    std::size_t smallest_group = 3; ///< The fewest runs on each side.
    std::size_t largest_group = 8;  ///< The most runs on each side.
    double noticeable = 0.05;       ///< A smaller relative change is never significant.
    double alpha = 0.01;            ///< The significance level.
};

/// From the costs of the baseline's runs in the order of time. Nothing if they are too few for two groups.
std::optional<Drift> find_drift(std::span<const double> costs, const DriftOptions& options = {});

} // namespace lamarck::analysis
