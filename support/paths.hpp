#pragma once

#include <concepts>
#include <filesystem>
#include <string_view>

namespace lamarck::support {

/// Whether `path` is `folder` or lies below it, by their names alone. Nothing lies in an empty `folder`.
constexpr bool lies_within(std::string_view path, std::string_view folder)
{
    return !folder.empty() && path.starts_with(folder) &&
           (path.size() == folder.size() || path[folder.size()] == '/' || folder == "/");
}

bool lies_within(const std::same_as<std::filesystem::path> auto& path, const std::filesystem::path& folder)
{
    return lies_within(std::string_view(path.native()), folder.native());
}

} // namespace lamarck::support
