#pragma once

#include "problems/units.hpp"
#include "search/status/overview.hpp"
#include "server/problem_folder.hpp"
#include "support/files.hpp"

#include <array>
#include <chrono>
#include <mutex>

namespace lamarck::server {

/// The database and folders that a server works on. Thread-safe.
class Workspace {
public:
    std::filesystem::path database;
    std::filesystem::path work_dir;
    std::optional<ProblemFolder> problems; ///< Without one, it starts nothing.
    problems::Units units;

    /// Null before the first search has made the database. Throws InputError if it is damaged, foreign or too new.
    std::unique_ptr<results::Snapshot> snapshot() const;

    /// Cached while nobody writes the database, since pages ask every second.
    std::vector<search::SearchOverview> searches() const;

    /// What a revision's searches do not store.
    struct RevisionState {
        std::optional<std::vector<std::string>> changes; ///< As in search::BestResult.
        std::string unit;                                ///< Of the objective; empty if it is not known.
    };

    /// It reads the inputs, so it is renewed only after two seconds, and after twenty times as long as that took.
    std::map<results::RevisionKey, RevisionState> revision_states() const;

private:
    mutable std::mutex m_mutex;
    mutable std::optional<std::array<support::FileStamp, 2>> m_stamps; ///< Of the file and its log, when last read.
    mutable std::vector<search::SearchOverview> m_searches;
    mutable std::mutex m_states_mutex;
    mutable std::map<results::RevisionKey, RevisionState> m_states;
    mutable std::chrono::steady_clock::time_point m_states_expiry;
};

/// The last `bytes` bytes of a log; empty if there is none.
std::string end_of_log(const std::filesystem::path& file, std::size_t bytes);

} // namespace lamarck::server
