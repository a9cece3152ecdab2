#pragma once

#include "evaluator/cluster/cluster.hpp"

namespace lamarck::evaluator {

/// One attempt at an evaluation in one slot: the coordinator's side of the conversation with the agent there.
class RemoteEvaluation {
public:
    /// `claimed` is the identity that this evaluation holds, and lasts from one attempt to the next.
    RemoteEvaluation(Cluster& cluster, Slots::Index slot, std::optional<support::Digest>& claimed)
        : m_cluster(cluster), m_home(slot), m_measured_on{slot}, m_claimed(claimed)
    {
    }

    /// Throws StepLost, Cancelled, and whatever the evaluation throws on the node.
    problems::Outcome run(const message::Evaluate& job);

    /// The slots in which a stage of it has run. A step that was lost before that says nothing about the configuration.
    const std::set<Slots::Index>& used() const { return m_used; }

private:
    message::Reply answer(const message::Message& request);
    bool claim(const support::Digest& identity);
    std::vector<Node> enter(const message::Enter& request);
    bool leave(message::Leave::End end);

    Cluster& m_cluster;
    Slots::Index m_home;
    std::vector<Slots::Index> m_held; ///< Those of the latest lock.
    std::vector<Slots::Index> m_measured_on;
    bool m_has_timed = false;
    std::optional<support::Digest>& m_claimed;
    std::set<Slots::Index> m_used;

    // The steps are declared last, so that they end before the lock is released.
    std::optional<Slots::Lock> m_lock;
    std::map<Slots::Index, std::unique_ptr<Step>> m_watchers;
    std::unique_ptr<Step> m_step;
};

} // namespace lamarck::evaluator
