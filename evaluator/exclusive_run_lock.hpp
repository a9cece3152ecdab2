#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>

namespace lamarck::evaluator {

class Coordinator;

/// Lets builds run side by side, and a timed stage only alone.
/// Unlike std::shared_mutex it promises that a waiting timed stage goes before builds that arrive later.
class ExclusiveRunLock {
public:
    /// Waits for its turn, and holds it while it lives.
    class Pass {
    public:
        Pass(ExclusiveRunLock& run_lock, bool is_exclusive);
        Pass(const Pass&) = delete;
        Pass& operator=(const Pass&) = delete;
        ~Pass();

    private:
        ExclusiveRunLock& m_run_lock;
        bool m_is_exclusive;
    };

    /// On a node of a cluster the turns are the site's to give. It must outlive the run lock.
    explicit ExclusiveRunLock(Coordinator* coordinator) : m_coordinator(coordinator) {}
    ExclusiveRunLock() = default;

    Coordinator* coordinator() const { return m_coordinator; }

private:
    Coordinator* m_coordinator = nullptr;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::size_t m_inside = 0;
    std::size_t m_exclusive = 0; ///< Waiting or inside.
};

} // namespace lamarck::evaluator
