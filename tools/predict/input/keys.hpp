#pragma once

#include "tools/predict/input/layout.hpp"

namespace lamarck::tools::predict {

/// The names of the columns that tell a kernel's cases apart. A key either joins a table of features to one of times,
/// or separates rows that would otherwise be repetitions and has the same values on several platforms.
std::vector<std::string> find_keys(const std::vector<Layout>& layouts, const InputHints& hints);

} // namespace lamarck::tools::predict
