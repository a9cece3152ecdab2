#pragma once

#include "support/clock.hpp"

#include <condition_variable>
#include <cstddef>
#include <mutex>

namespace lamarck::evaluator {

class Coordinator;

/// Lets builds run side by side, and a timed stage only alone.
///
/// While builds run, a timed stage has to wait anyway, so more builds may join them: otherwise most jobs would idle.
/// They may until the stage has waited as long as the longest build so far, so that it is never starved.
class ExclusiveRunLock {
public:
    /// Waits for the lock, and holds it for as long as it lives.
    class Guard {
    public:
        Guard(ExclusiveRunLock& run_lock, bool is_exclusive);
        Guard(const Guard&) = delete;
        Guard& operator=(const Guard&) = delete;
        ~Guard();

    private:
        ExclusiveRunLock& m_run_lock;
        bool m_is_exclusive;
        support::Stopwatch m_held;
    };

    /// On a node of a cluster, the coordinator grants the lock. It must outlive this object.
    explicit ExclusiveRunLock(Coordinator* coordinator) : m_coordinator(coordinator) {}
    ExclusiveRunLock() = default;

    Coordinator* coordinator() const { return m_coordinator; }

private:
    Coordinator* m_coordinator = nullptr;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::size_t m_inside = 0;
    std::size_t m_exclusive = 0; ///< Waiting or inside.
    std::size_t m_shared_inside = 0;
    double m_longest_shared = 0;
    support::Stopwatch m_since_exclusive; ///< Since the first of those that wait has begun to.
};

} // namespace lamarck::evaluator
