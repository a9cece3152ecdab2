#pragma once

#include "knowledge/published/base.hpp"

namespace lamarck::knowledge::published {

constexpr double k_standard_rating = 10;

/// Multiplies its ratings, and its transform with them.
void scale_profile(Profile& profile, double factor);

/// Fits rating = level of the problem x quality of the configuration, and divides the levels out. A problem's own mean
/// would not do: that of three probes depends on which they were. The ratings must not be negative.
void scale_to_common_level(KnowledgeBase& base);

/// Gives each failure the rating zero, or the lowest of all ratings if that is less.
void rate_failures(KnowledgeBase& base);

} // namespace lamarck::knowledge::published
