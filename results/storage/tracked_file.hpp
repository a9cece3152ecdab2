#pragma once

#include "support/descriptor.hpp"

#include <filesystem>
#include <optional>

namespace lamarck::results {

/// Follows a file through renames. Unlike a file that is open for reading, it can be closed without
/// dropping the locks that SQLite holds on it.
class TrackedFile {
public:
    TrackedFile() = default;
    /// It tracks nothing if the file is missing.
    explicit TrackedFile(const std::filesystem::path& file);

    explicit operator bool() const { return static_cast<bool>(m_descriptor); }

    /// Whether `path` names another file, a link or nothing. A file system that fails for a moment does not count.
    bool has_left(const std::filesystem::path& path) const;

    /// Its present name; nothing if it was deleted, or renamed by another host.
    std::optional<std::filesystem::path> path() const;

private:
    support::Descriptor m_descriptor;
};

} // namespace lamarck::results
