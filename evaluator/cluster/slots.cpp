#include "evaluator/cluster/slots.hpp"

#include "support/error.hpp"

#include <algorithm>
#include <tuple>

#include <fmt/core.h>

namespace lamarck::evaluator {
namespace {

/// A slurmd that was only restarted is back by then.
constexpr double k_lost_node_seconds = 300;

} // namespace

Slots::Reservation::Reservation(Slots& slots, const std::string& wanted, const std::set<std::string>& avoided)
    : m_slots(slots)
{
    const std::lock_guard lock(slots.m_mutex);
    const auto rank = [&](Index slot) {
        const std::string& node = slots.node_of(slot).name;
        return std::tuple(!slots.is_available(slot), avoided.contains(node), node != wanted,
                          slots.m_reservations[slot]);
    };
    for (Index slot = 1; slot < slots.m_reservations.size(); ++slot) {
        m_slot = rank(slot) < rank(m_slot) ? slot : m_slot;
    }
    if (!slots.is_available(m_slot)) {
        slots.refuse_for_losses();
    }
    ++slots.m_reservations[m_slot];
}

Slots::Reservation::~Reservation()
{
    const std::lock_guard lock(m_slots.m_mutex);
    --m_slots.m_reservations[m_slot];
}

Slots::Lock::Lock(Slots& slots, std::vector<Index> wanted, bool is_exclusive)
    : m_slots(slots), m_wanted(std::move(wanted)), m_is_exclusive(is_exclusive)
{
    std::unique_lock lock(slots.m_mutex);
    const auto own = slots.m_locks.insert(slots.m_locks.end(), this);
    slots.m_lock_released.wait(lock, [&] {
        return std::none_of(slots.m_locks.begin(), own, [this](const Lock* other) { return conflicts_with(*other); });
    });
}

Slots::Lock::~Lock()
{
    const std::lock_guard lock(m_slots.m_mutex);
    m_slots.m_locks.remove(this);
    m_slots.m_lock_released.notify_all();
}

bool Slots::Lock::conflicts_with(const Lock& other) const
{
    return (m_is_exclusive || other.m_is_exclusive) &&
           std::find_first_of(m_wanted.begin(), m_wanted.end(), other.m_wanted.begin(), other.m_wanted.end()) !=
               m_wanted.end();
}

Slots::Slots(std::vector<Node> nodes, std::size_t per_node)
    : m_nodes(std::move(nodes)), m_per_node(per_node), m_reservations(m_nodes.size() * per_node)
{
}

std::vector<Slots::Index> Slots::group_around(Index slot, std::size_t count) const
{
    const std::lock_guard lock(m_mutex);
    std::vector<Index> available;
    for (Index other = share_of(slot); other < m_reservations.size(); other += m_per_node) {
        if (other == slot || is_available(other)) {
            available.push_back(other);
        }
    }
    if (available.size() < count) {
        refuse_for_losses();
    }
    const auto position =
        static_cast<std::size_t>(std::find(available.begin(), available.end(), slot) - available.begin());
    const auto group =
        std::span(available).subspan(std::min(position / count * count, available.size() - count), count);
    return {group.begin(), group.end()};
}

bool Slots::has_other_than(const std::set<std::string>& nodes) const
{
    const std::lock_guard lock(m_mutex);
    for (Index slot = 0; slot < m_reservations.size(); slot += m_per_node) {
        if (is_available(slot) && !nodes.contains(node_of(slot).name)) {
            return true;
        }
    }
    return false;
}

bool Slots::mark_lost(Index slot, const std::string& reason)
{
    const std::lock_guard lock(m_mutex);
    return m_losses.insert_or_assign(node_of(slot).name, Loss{{}, reason}).second;
}

bool Slots::is_available(Index slot) const
{
    const auto loss = m_losses.find(node_of(slot).name);
    return loss == m_losses.end() || loss->second.since.seconds() > k_lost_node_seconds;
}

void Slots::refuse_for_losses() const
{
    const auto& [node, loss] = *m_losses.begin();
    throw support::Failure(fmt::format("too few nodes of the Slurm job are left (lost: {} of {}; {}: {}). No "
                                       "configuration was blamed, and `lamarck resume` goes on in another job",
                                       m_losses.size(), m_nodes.size(), node, loss.reason));
}

} // namespace lamarck::evaluator
