#pragma once

#include <map>
#include <mutex>
#include <string>

namespace lamarck::evaluator {

/// Distinguishes a faulty node (a missing library, a dead GPU) from a streak of bad configurations. A faulty node fails
/// quickly, and would otherwise use up the budget. Safe to call from several threads.
class NodeHealth {
public:
    void count_success(const std::string& node);

    /// True if the failure should be retried on another node: nothing has worked on this one yet, or it has now failed
    /// more often in a row than any healthy node has.
    bool count_failure(const std::string& node);

    /// What failed on this node has worked on another. True if that has happened before, with no success in between.
    bool count_success_elsewhere(const std::string& node);

private:
    struct Record {
        bool has_worked = false;
        std::size_t failures = 0; ///< Both counts start again at each success.
        std::size_t successes_elsewhere = 0;
    };

    std::mutex m_mutex;
    std::map<std::string, Record> m_records;
    std::size_t m_longest_healthy_streak = 1;
};

} // namespace lamarck::evaluator
