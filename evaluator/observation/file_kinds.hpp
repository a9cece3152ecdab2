#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

/// What a path's name says about the part that it plays in a stage.
namespace lamarck::evaluator {

/// Devices, and the state of the running system: its users, its network, and its index of libraries. They change
/// without a change of any result. The libraries that the index leads to are inputs of their own.
bool is_system_state(std::string_view path);

/// Whether it lies in a cache that a tool keeps for itself, such as Python's or ccache's. The part of the path that
/// leads to the problem's folder does not count.
bool is_in_tool_cache(std::string_view path, std::string_view problem_folder);

/// Whether it lies in a folder .cache that the problem does not lie in.
bool is_in_user_cache(std::string_view path, std::string_view problem_folder);

/// By its permissions.
bool is_executable(const std::string& path);

/// Where programs keep their temporary files.
const std::string& temporary_folder();

/// The endings that count in a listing of which a stage has chosen these entries; see FileState::suffixes.
/// The name of a folder ends in a slash.
std::set<std::string> suffixes_like(const std::vector<std::string>& chosen);

/// The endings of what compilers translate.
const std::set<std::string>& source_suffixes();

} // namespace lamarck::evaluator
