#include "evaluator/cluster/remote_evaluation.hpp"

#include "support/text.hpp"

#include <algorithm>

namespace lamarck::evaluator {

problems::Outcome RemoteEvaluation::run(const message::Evaluate& job)
{
    m_step = m_cluster.take_step(m_home);
    message::Message message = m_step->exchange(job);
    while (!std::holds_alternative<message::Done>(message)) {
        message = m_step->exchange(answer(message));
    }
    m_cluster.return_step(m_home, std::move(m_step));
    problems::Outcome outcome = std::get<message::Done>(message).restored();
    std::vector<std::string> names;
    names.reserve(m_measured_on.size());
    for (const Slots::Index slot : m_measured_on) {
        names.push_back(m_cluster.slots().node_of(slot).name);
    }
    std::sort(names.begin(), names.end());
    // A duplicate was not run, and gets the samples of its original.
    outcome.node = outcome.is_duplicate ? "" : support::join(names, ",");
    return outcome;
}

message::Reply RemoteEvaluation::answer(const message::Message& request)
{
    if (const auto* entering = std::get_if<message::Enter>(&request)) {
        return {true, enter(*entering)};
    }
    if (const auto* leaving = std::get_if<message::Leave>(&request)) {
        return {leave(leaving->end)};
    }
    return {claim(std::get<message::Claim>(request).identity)};
}

bool RemoteEvaluation::claim(const support::Digest& identity)
{
    problems::KnownOutcomes* known = m_cluster.context().known;
    if (!m_claimed && known != nullptr && known->claim(identity)) {
        m_claimed = identity;
    }
    return m_claimed || known == nullptr;
}

std::vector<Node> RemoteEvaluation::enter(const message::Enter& request)
{
    Slots& slots = m_cluster.slots();
    if (request.nodes > slots.nodes().size()) {
        return slots.nodes();
    }
    m_held = slots.group_around(m_home, request.nodes);
    // The lock is also taken after a timed run, for work that is no measurement.
    m_has_timed = m_has_timed || request.is_exclusive;
    m_measured_on = request.is_exclusive || !m_has_timed ? m_held : m_measured_on;
    m_lock.emplace(slots, m_held, request.is_exclusive);
    std::vector<Node> nodes;
    for (const Slots::Index slot : m_held) {
        nodes.push_back(slots.node_of(slot));
        if (request.watch) {
            (m_watchers[slot] = m_cluster.take_step(slot))->exchange(*request.watch);
        }
    }
    m_used.insert(m_held.begin(), m_held.end());
    return nodes;
}

bool RemoteEvaluation::leave(message::Leave::End end)
{
    bool went_over = false;
    for (auto& [slot, watcher] : std::exchange(m_watchers, {})) {
        went_over = std::get<message::Reply>(watcher->exchange(message::Reply{})).is_yes || went_over;
        m_cluster.return_step(slot, std::move(watcher));
    }
    if (!went_over && end == message::Leave::End::killed) {
        throw StepLost(m_cluster.slots().node_of(m_home).name, "its launcher or a rank was killed");
    }
    if (!went_over && end == message::Leave::End::failed) {
        // A launcher that cannot reach a node fails just like a bad program.
        for (const Slots::Index slot : m_held) {
            m_cluster.require_node(slot);
        }
    }
    m_lock.reset();
    return went_over;
}

} // namespace lamarck::evaluator
