#pragma once

#include "evaluator/cluster/allocation.hpp"
#include "support/clock.hpp"

#include <condition_variable>
#include <list>
#include <mutex>
#include <set>

namespace lamarck::evaluator {

/// A slot holds one timed run at a time, and is a whole node or an equal share of one. This class assigns evaluations
/// to slots and locks slots for their stages. Safe to call from several threads.
class Slots {
public:
    using Index = std::size_t;

    /// Assigns an evaluation to a slot for as long as it lives.
    class Reservation {
    public:
        /// Chooses the `wanted` node if that is available, and otherwise the least busy slot, outside the `avoided`
        /// nodes if possible. Ties go to the earlier node, so evaluations that come one at a time stay on one node.
        /// Throws Failure if all nodes are lost.
        Reservation(Slots& slots, const std::string& wanted, const std::set<std::string>& avoided);
        Reservation(const Reservation&) = delete;
        Reservation& operator=(const Reservation&) = delete;
        ~Reservation();

        Index slot() const { return m_slot; }

    private:
        Slots& m_slots;
        Index m_slot = 0;
    };

    /// A shared or exclusive lock on some slots. Locks are granted whole and in the order of asking, which rules out
    /// starvation and deadlock.
    class Lock {
    public:
        Lock(Slots& slots, std::vector<Index> wanted, bool is_exclusive);
        Lock(const Lock&) = delete;
        Lock& operator=(const Lock&) = delete;
        ~Lock();

    private:
        bool conflicts_with(const Lock& other) const;

        Slots& m_slots;
        std::vector<Index> m_wanted;
        bool m_is_exclusive;
    };

    Slots(std::vector<Node> nodes, std::size_t per_node);

    const std::vector<Node>& nodes() const { return m_nodes; }
    const Node& node_of(Index slot) const { return m_nodes[slot / m_per_node]; }
    std::size_t share_of(Index slot) const { return slot % m_per_node; }

    /// `slot` and its neighbours on other nodes, `count` in all and rising. The nodes fall into fixed groups as far as
    /// they divide. Throws Failure if too many are lost.
    std::vector<Index> group_around(Index slot, std::size_t count) const;

    /// Whether any other node is available.
    bool has_other_than(const std::set<std::string>& nodes) const;

    /// Leaves the node out for some minutes. True if it was never lost before.
    bool mark_lost(Index slot, const std::string& reason);

private:
    struct Loss {
        support::Stopwatch since;
        std::string reason;
    };

    bool is_available(Index slot) const;
    [[noreturn]] void refuse_for_losses() const;

    std::vector<Node> m_nodes;
    std::size_t m_per_node;
    mutable std::mutex m_mutex;
    std::condition_variable m_lock_released;
    std::vector<std::size_t> m_reservations;
    std::map<std::string, Loss> m_losses;
    std::list<const Lock*> m_locks;
};

} // namespace lamarck::evaluator
