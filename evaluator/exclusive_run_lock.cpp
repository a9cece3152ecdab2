#include "evaluator/exclusive_run_lock.hpp"

#include "evaluator/coordinator.hpp"

namespace lamarck::evaluator {

Gate::Pass::Pass(Gate& gate, bool is_exclusive) : m_gate(gate), m_is_exclusive(is_exclusive)
{
    if (gate.m_site != nullptr) {
        gate.m_site->enter(is_exclusive);
        return;
    }
    std::unique_lock lock(gate.m_mutex);
    gate.m_exclusive += is_exclusive ? 1 : 0;
    gate.m_changed.wait(lock, [&] { return is_exclusive ? gate.m_inside == 0 : gate.m_exclusive == 0; });
    ++gate.m_inside;
}

Gate::Pass::~Pass()
{
    if (m_gate.m_site != nullptr) {
        m_gate.m_site->leave();
        return;
    }
    const std::lock_guard lock(m_gate.m_mutex);
    m_gate.m_exclusive -= m_is_exclusive ? 1 : 0;
    --m_gate.m_inside;
    m_gate.m_changed.notify_all();
}

} // namespace lamarck::evaluator
