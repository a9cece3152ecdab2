#pragma once

#include "tools/predict/input/measurements.hpp"

namespace lamarck::tools::predict {

/// True for what `ncu --csv` writes.
bool looks_like_nsight(std::string_view text);

/// The mean launch of each kernel, in seconds and bytes. It reads the page `details`, with a row for each metric, and
/// `raw`, with a row for each launch. Throws InputError.
std::map<std::string, Run> read_nsight(std::string_view text, const std::string& source);

} // namespace lamarck::tools::predict
