#pragma once

#include "tools/predict/learning/task.hpp"

namespace lamarck::tools::predict {

/// The counters that were computed from the target, as a speed-up, a saving or a rate is. A new kernel cannot have
/// them, and a model that reads them would look far better than it is.
std::vector<std::size_t> leaking_counters(const Task& task);

} // namespace lamarck::tools::predict
