#pragma once

#include "knowledge/published/base.hpp"

namespace lamarck::knowledge::published {

constexpr double k_standard_rating = 10;

/// Multiplies its ratings, and keeps its gauge true to them.
void scale_profile(Profile& profile, double factor);

/// Fits rating = level of the problem x merit of the configuration, and divides the levels out. A problem's own mean
/// would not do: that of three probes depends on which they were. The ratings must not be negative.
void scale_to_common_level(Base& base);

/// What failed has no performance.
void rate_failures(Base& base);

} // namespace lamarck::knowledge::published
