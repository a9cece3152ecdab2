#pragma once

#include <map>
#include <mutex>
#include <string>

namespace lamarck::evaluator {

/// Tells a node that breaks the program, for lack of a library or with a dead GPU, from a run of bad configurations.
/// Such a node fails quickly, and would otherwise use up the budget. Safe to call from several threads.
class NodeHealth {
public:
    void count_success(const std::string& node);

    /// True if the failure should be tried on another node: nothing has worked on this one yet, or it has now failed
    /// more often in a row than any sound node has.
    bool count_failure(const std::string& node);

    /// What failed on this node has worked on another. True if that has happened before, with no success in between.
    bool count_refutation(const std::string& node);

private:
    struct Record {
        bool has_worked = false;
        std::size_t failures = 0; ///< Since its last success, like the next.
        std::size_t refutations = 0;
    };

    std::mutex m_mutex;
    std::map<std::string, Record> m_records;
    std::size_t m_longest_innocent_run = 1;
};

} // namespace lamarck::evaluator
