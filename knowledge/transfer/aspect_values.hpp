#pragma once

#include "knowledge/family.hpp"

namespace lamarck::knowledge {

/// The values of each aspect but the platform and the level of a proxy.
using VariantGrid = std::map<std::string, std::vector<std::string>>;

/// With the values that any of the problems has. Numbers are in rising order, and labels in that of the problems.
VariantGrid grid_of(std::span<const Aspects> problems);

/// Nothing unless every value is a number.
std::optional<std::vector<double>> as_numbers(const std::vector<std::string>& values);

} // namespace lamarck::knowledge
