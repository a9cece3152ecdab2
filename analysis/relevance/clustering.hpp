#pragma once

#include <span>
#include <vector>

namespace lamarck::analysis {

/// Single-link clustering on a line: the class of each figure, where 0 is the class of the largest. Equal figures share
/// a class, so there may be fewer than `classes`. Of equal gaps, the one between larger figures is kept.
std::vector<int> single_link_classes(std::span<const double> figures, int classes);

} // namespace lamarck::analysis
