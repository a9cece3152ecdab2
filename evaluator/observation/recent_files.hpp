#pragma once

#include "evaluator/observation/footprint.hpp"
#include "evaluator/observation/stage_facts.hpp"

namespace lamarck::evaluator {

/// The fallback for a stage that cannot be traced: the files in the problem's folder that were written in the last
/// `seconds`, except hidden ones and lamarck's own. It looks at no more than 20,000.
std::set<std::string> recently_written(const StageFolders& folders, double seconds);

/// Whether such a file has been seen to keep its content and gain more, between two calls.
bool is_growing_log(const std::string& path, StageFacts& facts);

} // namespace lamarck::evaluator
