#pragma once

#include "evaluator/cache/folder_state.hpp"
#include "support/digest.hpp"

#include <functional>
#include <set>
#include <span>

namespace lamarck::evaluator {

/// Digests of parts of one evaluation's folder, which are equal for another folder that has the same there.
/// It reads each state of a file once.
class FolderDigests {
public:
    /// The `logs` are lamarck's own files there. They count only where they are named.
    explicit FolderDigests(std::set<std::string> logs) : m_logs(std::move(logs)) {}

    /// A digest of the content of these names in that state; see k_whole_folder. `with_sizes` adds the sizes of
    /// programs, which fingerprints ignore. Nothing if a file has changed since then and was not read before.
    std::optional<support::Digest> of(const FolderState& state, std::span<const std::string> names, bool with_sizes);

    /// Identifies large new data files by a digest of what made them, to avoid reading gigabytes. `origin` is called
    /// only if there is such a file, and returns nothing if the origin is not fully known.
    void note_origin(const FolderState& state, const std::function<std::optional<support::Digest>()>& origin);

    /// Reads all but large files, for a stage that may change them.
    void read_ahead(const FolderState& state);

    /// Whether the state has files beside those that the names stand for.
    bool has_others(const FolderState& state, std::span<const std::string> names) const;

private:
    std::optional<std::string> text_of(const FolderState& state, const std::string& name, bool with_sizes);
    std::string listing_of(const FolderState& state, const std::string& folder) const;

    std::set<std::string> m_logs;
    std::map<std::string, std::pair<FolderState::Entry, support::Digest>> m_known;
};

} // namespace lamarck::evaluator
