#pragma once

#include "evaluator/observation/footprint.hpp"

namespace lamarck::evaluator {

/// What stands in for a trace of where a stage writes: the files in the problem's folder that have been written in the
/// last `seconds`, without hidden ones and lamarck's own. It looks at no more than 20,000.
std::set<std::string> recently_written(const StageFolders& folders, double seconds);

} // namespace lamarck::evaluator
