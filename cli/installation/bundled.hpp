#pragma once

#include "results/output_guard/new_files.hpp"

/// The examples and presets that come with the program. They are found relative to the executable, so that an
/// installation can be moved.
namespace lamarck::cli {

/// Sorted. There are none where the program was copied without them.
std::vector<std::string> example_names();
std::vector<std::string> preset_names();

/// An example's files, to be written below `folder`. Throws Failure if it is not installed.
std::vector<results::NewFile> example_files(const std::string& name, const std::filesystem::path& folder);

/// A preset, to be written as `problem`. Throws Failure if it is not installed.
results::NewFile preset_file(const std::string& name, const std::filesystem::path& problem);

} // namespace lamarck::cli
