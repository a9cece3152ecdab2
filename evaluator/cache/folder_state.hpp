#pragma once

#include "evaluator/process/file_trace.hpp"

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace lamarck::evaluator {

/// What a folder holds at one moment, so as to tell later what a stage has done there. It reads no file.
class FolderState {
public:
    using Entry = PathStatus;

    /// Dates the newest files back by up to a microsecond, so that a write within the same tick of the clock shows.
    explicit FolderState(std::filesystem::path folder);

    const std::filesystem::path& folder() const { return m_folder; }

    /// By names that start at the folder. Links are not followed.
    const std::map<std::string, Entry>& entries() const { return m_entries; }

    /// Whether one of the entries is still as it was.
    bool still_holds(const std::string& name) const;

    struct Difference {
        std::vector<std::filesystem::path> written; ///< New or changed.
        std::vector<std::filesystem::path> removed;
    };

    /// Of the folder as it is now. Both lists are sorted, so a folder comes before its content.
    Difference difference() const;
    std::vector<std::filesystem::path> written() const { return difference().written; }

private:
    std::filesystem::path m_folder;
    std::map<std::string, Entry> m_entries;
};

} // namespace lamarck::evaluator
