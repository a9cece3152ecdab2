#pragma once

#include "evaluator/cache/folder_state.hpp"

#include <set>

namespace lamarck::evaluator {

/// Takes an evaluation's folder back to how the build left it. That costs nothing for a file that runs only read:
/// copies are kept, beside the folder, only of those that a run is known to change.
class FolderReset {
public:
    /// `rewritten` are made anew for each run anyway. All names start at the folder. Throws Failure.
    FolderReset(const std::filesystem::path& folder, const std::set<std::string>& overwritten,
                std::set<std::string> rewritten);
    FolderReset(const FolderReset&) = delete;
    FolderReset& operator=(const FolderReset&) = delete;
    ~FolderReset();

    /// Leaves the files that match one of the patterns as they are. Returns the changed files of which it has no copy.
    /// If there are any, the folder must be built again. Throws Failure.
    std::set<std::string> reset(const std::vector<std::string>& kept = {});

    /// The names that are new or changed by now.
    std::vector<std::filesystem::path> written() const { return m_state.written(); }

private:
    void restore(const std::string& name) const;

    FolderState m_state;
    std::filesystem::path m_copies;
    std::set<std::string> m_saved;
    std::set<std::string> m_rewritten;
};

} // namespace lamarck::evaluator
