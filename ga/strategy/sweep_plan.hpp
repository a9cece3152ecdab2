#pragma once

#include "problems/values/value.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lamarck::ga {

/// Configurations that are chosen before any is measured: those listed, or else a sample, or else the whole space.
struct SweepPlan {
    std::vector<problems::Assignment> listed;
    std::optional<std::size_t> sample;
    std::uint64_t seed = 0; ///< Of the sample and of the order. Unlike a strategy's, later searches keep it.

    /// Names of parameters, those that are most expensive to change first. Configurations that agree in the first tiers
    /// follow one another.
    std::vector<std::vector<std::string>> tiers;
};

} // namespace lamarck::ga
