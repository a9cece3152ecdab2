#pragma once

#include <filesystem>

namespace lamarck::evaluator {

/// While it lives, a copy stands in for a folder under the same path, so that a run there leaves no traces.
class FolderCopy {
public:
    /// Throws Failure if the folder cannot be copied.
    explicit FolderCopy(std::filesystem::path folder);
    FolderCopy(const FolderCopy&) = delete;
    FolderCopy& operator=(const FolderCopy&) = delete;
    ~FolderCopy();

    /// Lets the copy stay, and discards the original.
    void keep() { m_is_kept = true; }

private:
    void restore() const noexcept;

    std::filesystem::path m_folder;
    std::filesystem::path m_original;
    bool m_is_kept = false;
};

} // namespace lamarck::evaluator
