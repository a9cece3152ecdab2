#include "evaluator/exclusive_run_lock.hpp"

#include "evaluator/coordinator.hpp"

#include <algorithm>

namespace lamarck::evaluator {

ExclusiveRunLock::Guard::Guard(ExclusiveRunLock& run_lock, bool is_exclusive)
    : m_run_lock(run_lock), m_is_exclusive(is_exclusive)
{
    if (run_lock.m_coordinator != nullptr) {
        run_lock.m_coordinator->enter(is_exclusive);
        return;
    }
    std::unique_lock lock(run_lock.m_mutex);
    if (is_exclusive && run_lock.m_exclusive++ == 0) {
        run_lock.m_since_exclusive = {};
    }
    run_lock.m_changed.wait(lock, [&] {
        const bool may_join =
            run_lock.m_shared_inside > 0 && run_lock.m_since_exclusive.seconds() < run_lock.m_longest_shared;
        return is_exclusive ? run_lock.m_inside == 0 : run_lock.m_exclusive == 0 || may_join;
    });
    ++run_lock.m_inside;
    if (!is_exclusive && run_lock.m_shared_inside++ == 0) {
        run_lock.m_changed.notify_all();
    }
    m_held = {};
}

ExclusiveRunLock::Guard::~Guard()
{
    if (m_run_lock.m_coordinator != nullptr) {
        m_run_lock.m_coordinator->leave();
        return;
    }
    const std::lock_guard lock(m_run_lock.m_mutex);
    m_run_lock.m_exclusive -= m_is_exclusive ? 1 : 0;
    if (!m_is_exclusive) {
        --m_run_lock.m_shared_inside;
        m_run_lock.m_longest_shared = std::max(m_run_lock.m_longest_shared, m_held.seconds());
    }
    --m_run_lock.m_inside;
    m_run_lock.m_changed.notify_all();
}

} // namespace lamarck::evaluator
