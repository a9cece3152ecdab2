#pragma once

#include <filesystem>
#include <string>

/// What a file is, by its content. Each answer is false for a file that is missing, unreadable or no regular file.
namespace lamarck::results {

/// Of lamarck or in the T1 format, also one with a syntax error.
bool is_problem_file(const std::filesystem::path& file);

/// Written by `report`, `roofline` or `anomalies`.
bool is_own_page(const std::filesystem::path& file);

/// Begun by `--detach`.
bool is_own_log(const std::filesystem::path& file);

/// Written by `submit`, with or without later edits.
bool is_own_batch_script(const std::filesystem::path& file);

} // namespace lamarck::results
