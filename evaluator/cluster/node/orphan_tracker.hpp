#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <sys/types.h>

namespace lamarck::evaluator {

/// The variable that marks the processes of a stage with `nodes`.
constexpr std::string_view k_mark_variable = "LAMARCK_RUN";

/// The processes that a launcher has started for a stage on this node. They descend from Slurm's daemon and not from
/// a supervisor, so they are known by the mark in their environment.
class OrphanTracker {
public:
    OrphanTracker(const std::string& mark, const std::string& node);
    OrphanTracker(const OrphanTracker&) = delete;
    OrphanTracker& operator=(const OrphanTracker&) = delete;
    ~OrphanTracker() { end(); }

    bool exceed(std::uint64_t bytes);

    /// Kills them, and waits until they are gone.
    void end() noexcept;

private:
    std::vector<pid_t> find();
    bool is_marked(pid_t pid) const;

    std::vector<std::string> m_entries;
    std::map<pid_t, int> m_checks; ///< How often each process was found to have no mark.
};

} // namespace lamarck::evaluator
