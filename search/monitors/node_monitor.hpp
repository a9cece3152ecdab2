#pragma once

#include "analysis/nodes.hpp"
#include "evaluator/cluster/allocation.hpp"
#include "results/writer.hpp"
#include "search/context.hpp"

#include <set>

namespace lamarck::search {

/// "Node n3 is consistently slower: ...".
std::string describe(const analysis::NodeSpeed& speed);

struct NodeMonitorOptions {
    std::size_t trials_per_round = 10; ///< For each job. Also the divisor by which the gaps grow.
    std::size_t most_extra_rounds = 7; ///< While a node looks slow.
};

/// On a cluster, has one configuration run on every node in rounds: at first, after every ten trials per job, and later
/// after every tenth more. While a node looks slow, a few more rounds follow at once. The configuration is the
/// baseline, whose runs also show drift, or else the first that worked. A node that proves slow gets no more
/// trials, and the costs of those that it has measured are corrected.
class NodeMonitor {
public:
    struct Probe {
        KnownTrial reference;
        std::string node;
    };

    /// All arguments must outlive the monitor.
    NodeMonitor(results::Writer& writer, const results::Search& search, const problems::Problem& problem,
                Listener& listener);

    /// Only for a node that has just become free, so that none stands idle while a probe waits for another.
    std::optional<Probe> take_due();

    /// The first of these that has not proved slow; empty if all have.
    std::string reliable_node(std::span<const evaluator::Node> nodes) const;

    /// No new trial should start, since costs are about to be corrected.
    bool is_settling() const { return m_needs_correction; }

    /// Call it when no job runs. True if it has corrected costs, so that what has learnt from them must learn anew.
    bool correct_trials();

    const std::set<std::string>& slow_nodes() const { return m_slow; }

    /// Tells the listener when a node proves slow.
    void count(const StoredResult& stored);

private:
    void find_reference();
    void check_speeds();

    results::Writer& m_writer;
    const results::Reader& m_reader;
    const results::Search& m_search;
    NodeMonitorOptions m_options;
    const problems::Problem& m_problem;
    Listener& m_listener;
    std::optional<KnownTrial> m_reference;
    std::vector<analysis::NodeTime> m_times;
    std::set<std::string> m_slow;
    bool m_needs_correction = false;
    std::set<std::string> m_probed; ///< In this round.
    std::string m_free_node;
    std::size_t m_running = 0;
    std::size_t m_extra_rounds = 0;
    std::size_t m_trials = 0;
    std::size_t m_trials_at_round = 0;
};

} // namespace lamarck::search
