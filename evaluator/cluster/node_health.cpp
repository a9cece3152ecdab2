#include "evaluator/cluster/node_health.hpp"

#include <algorithm>

namespace lamarck::evaluator {

void NodeHealth::count_success(const std::string& node)
{
    const std::lock_guard lock(m_mutex);
    Record& record = m_records[node];
    if (record.refutations == 0) {
        m_longest_innocent_run = std::max(m_longest_innocent_run, record.failures);
    }
    record = {.has_worked = true};
}

bool NodeHealth::count_failure(const std::string& node)
{
    const std::lock_guard lock(m_mutex);
    Record& record = m_records[node];
    ++record.failures;
    return !record.has_worked || record.refutations > 0 || record.failures > m_longest_innocent_run;
}

bool NodeHealth::count_refutation(const std::string& node)
{
    const std::lock_guard lock(m_mutex);
    return ++m_records[node].refutations > 1;
}

} // namespace lamarck::evaluator
