#pragma once

#include <string_view>

namespace lamarck::support {

/// Whether `path` is `folder` or lies below it, by their names alone. Nothing lies in an empty `folder`.
constexpr bool lies_within(std::string_view path, std::string_view folder)
{
    return !folder.empty() && path.starts_with(folder) &&
           (path.size() == folder.size() || path[folder.size()] == '/' || folder == "/");
}

} // namespace lamarck::support
