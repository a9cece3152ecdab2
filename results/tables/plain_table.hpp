#pragma once

#include "results/tables/result_file.hpp"

namespace lamarck::results {

/// A CSV table, from which a problem can be inferred. `text` is decoded.
std::unique_ptr<ResultFile> open_table(std::string text, const std::string& source);

} // namespace lamarck::results
