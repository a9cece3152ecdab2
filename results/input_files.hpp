#pragma once

#include "results/reader.hpp"

namespace lamarck::results {

/// Every file that a stored result depends on, in any revision. The paths are absolute, and may be missing or repeat.
std::vector<std::filesystem::path> input_files(const Reader& reader);

} // namespace lamarck::results
