#pragma once

#include "results/output_guard/new_files.hpp"

namespace lamarck::cli {

/// A commented problem file to be saved at `problem`, and beside it the small program that it tunes.
std::vector<results::NewFile> starter_files(const std::filesystem::path& problem);

} // namespace lamarck::cli
