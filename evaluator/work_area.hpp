#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <optional>

namespace lamarck::evaluator {

/// The folder of one search, in which each evaluation gets a folder of its own. Finished ones are removed, except
/// those of the few best trials (`trial-N`) and of the latest failures (`failed-N`). Used by one thread.
class WorkArea {
public:
    static constexpr std::size_t k_failures_kept = 5;
    static constexpr std::size_t k_best_kept = 3;

    /// A name for a new search's folder that nothing below `parent` has. Creates it; throws InputError if it cannot.
    static std::filesystem::path create_below(const std::filesystem::path& parent, const std::string& problem);

    /// Opens or creates `root`, and removes what an interrupted search left half done.
    explicit WorkArea(std::filesystem::path root);

    /// Throws Failure if the folder cannot be made.
    std::filesystem::path open(std::uint64_t job_id);
    void discard(std::uint64_t job_id);
    void keep_failure(std::uint64_t job_id, std::int64_t trial);

    /// Keeps the folder if `cost` is among the lowest so far. Under noise the winner is known only at the end.
    void keep_if_among_best(std::uint64_t job_id, std::int64_t trial, double cost);

    /// Keeps the folder until the end, whatever its cost.
    void keep_finalist(std::uint64_t job_id, std::int64_t trial);

    /// Removes unfinished evaluations and every trial's folder but the winner's. Returns the winner's folder if it is
    /// there.
    std::optional<std::filesystem::path> finish(std::optional<std::int64_t> winner);

    std::filesystem::path failure_folder(std::int64_t trial) const;

private:
    /// Returns the job's folder and forgets the job.
    std::filesystem::path take_running(std::uint64_t job_id);
    std::filesystem::path trial_folder(std::int64_t trial) const;
    void remove_unfinished() const;

    std::filesystem::path m_root;
    std::map<std::uint64_t, std::filesystem::path> m_running;
    std::deque<std::int64_t> m_failures;
    std::map<std::int64_t, double> m_kept_costs;
};

} // namespace lamarck::evaluator
