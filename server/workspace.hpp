#pragma once

#include "problems/units.hpp"
#include "search/status/overview.hpp"
#include "server/problem_folder.hpp"
#include "support/files.hpp"

#include <array>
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

private:
    mutable std::mutex m_mutex;
    mutable std::optional<std::array<support::FileStamp, 2>> m_stamps; ///< Of the file and its log, when last read.
    mutable std::vector<search::SearchOverview> m_searches;
};

/// The last `bytes` bytes of a log; empty if there is none.
std::string end_of_log(const std::filesystem::path& file, std::size_t bytes);

} // namespace lamarck::server
