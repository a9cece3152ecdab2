#pragma once

#include <filesystem>

namespace lamarck::results {

/// A database that was at `home` when a path was stored in it, and is `here` now.
struct Move {
    std::filesystem::path home;
    std::filesystem::path here;

    /// What lay beside it there is taken from beside it here, where it exists. True if that changes the path.
    bool follow(std::filesystem::path& path) const
    {
        std::filesystem::path moved =
            (here.parent_path() / path.lexically_relative(home.parent_path())).lexically_normal();
        std::error_code ignored;
        const bool has_moved = !path.empty() && moved != path && std::filesystem::exists(moved, ignored);
        path = has_moved ? moved : path;
        return has_moved;
    }
};

} // namespace lamarck::results
