#include "evaluator/exclusive_run_lock.hpp"

#include "evaluator/coordinator.hpp"

namespace lamarck::evaluator {

ExclusiveRunLock::Guard::Guard(ExclusiveRunLock& run_lock, bool is_exclusive)
    : m_run_lock(run_lock), m_is_exclusive(is_exclusive)
{
    if (run_lock.m_coordinator != nullptr) {
        run_lock.m_coordinator->enter(is_exclusive);
        return;
    }
    std::unique_lock lock(run_lock.m_mutex);
    run_lock.m_exclusive += is_exclusive ? 1 : 0;
    run_lock.m_changed.wait(lock, [&] { return is_exclusive ? run_lock.m_inside == 0 : run_lock.m_exclusive == 0; });
    ++run_lock.m_inside;
}

ExclusiveRunLock::Guard::~Guard()
{
    if (m_run_lock.m_coordinator != nullptr) {
        m_run_lock.m_coordinator->leave();
        return;
    }
    const std::lock_guard lock(m_run_lock.m_mutex);
    m_run_lock.m_exclusive -= m_is_exclusive ? 1 : 0;
    --m_run_lock.m_inside;
    m_run_lock.m_changed.notify_all();
}

} // namespace lamarck::evaluator
