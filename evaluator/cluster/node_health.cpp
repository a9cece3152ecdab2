#include "evaluator/cluster/node_health.hpp"

#include <algorithm>

namespace lamarck::evaluator {

void NodeHealth::count_success(const std::string& node)
{
    const std::lock_guard lock(m_mutex);
    Record& record = m_records[node];
    if (record.successes_elsewhere == 0) {
        m_longest_healthy_streak = std::max(m_longest_healthy_streak, record.failures);
    }
    record = {.has_worked = true};
}

bool NodeHealth::count_failure(const std::string& node)
{
    const std::lock_guard lock(m_mutex);
    Record& record = m_records[node];
    ++record.failures;
    return !record.has_worked || record.successes_elsewhere > 0 || record.failures > m_longest_healthy_streak;
}

bool NodeHealth::count_success_elsewhere(const std::string& node)
{
    const std::lock_guard lock(m_mutex);
    return ++m_records[node].successes_elsewhere > 1;
}

} // namespace lamarck::evaluator
