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

    /// Of what these names stood for in that state; see k_whole_folder. Whether a file is longer than its fingerprint
    /// shows counts on request. Nothing if one has changed since and was not read before.
    std::optional<support::Digest> of(const FolderState& state, std::span<const std::string> names, bool with_sizes);

    /// Lets large data that has not been seen yet stand for what has made it, which spares reading gigabytes.
    /// `origin` is called only if there is any, and gives nothing if that is not known in full.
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
