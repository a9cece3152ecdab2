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

/// The peaks of a sample of durations, on a logarithmic scale and in rising order. Each holds at least 5 % and ten of
/// the values, lies 20 % above the one before, and is separated from it by a valley that is deep beyond chance. Fewer
/// than two mean that the sample has one. `sorted` must not be negative.
std::vector<Mode> find_modes(std::span<const double> sorted);

} // namespace lamarck::models
