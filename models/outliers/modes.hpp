#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace lamarck::models {

/// A stretch of a sorted sample.
struct Mode {
    std::size_t first = 0;
    std::size_t count = 0;
    double median = 0;
};

struct ModeOptions {
    std::size_t fewest_in_mode = 10;  ///< A mode has at least this many values,
    std::size_t rarest_mode = 20;     ///< and at least one in so many.
    double least_mode_ratio = 1.2;    ///< Of the medians of neighbouring modes.
    double deepest_valley = 0.4;      ///< A valley has at most this share of the lower peak's density.
    double candidate_alpha = 1e-3;    ///< Of the test that proposes a valley,
    double valley_alpha = 1e-5;       ///< and of the one that accepts it.
    double narrowest_window = 0.04;   ///< On the scale of the logarithms.
    std::size_t steps_per_window = 4; ///< A window slides by this part of its width.
};

/// The peaks of a sample of durations, on a logarithmic scale and in rising order. Each is separated from the one
/// before by a valley that is deep beyond chance. Fewer than two mean that the sample has one. `sorted` must not be
/// negative.
std::vector<Mode> find_modes(std::span<const double> sorted, const ModeOptions& options = {});

} // namespace lamarck::models
