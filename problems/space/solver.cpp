#include "problems/space/solver.hpp"

#include "support/random.hpp"

#include <algorithm>
#include <vector>

namespace lamarck::problems {
namespace {

/// Random values tried before stepping. They also keep solutions from piling up on the constraints' borders.
constexpr int k_random_tries = 6;

/// The share of moves that are made although they are worse, to leave a local minimum.
constexpr double k_random_walk_share = 0.1;

/// The most parameters that are drawn anew around one solution.
constexpr std::size_t k_most_scattered = 8;

class LocalSearch {
public:
    LocalSearch(const Group& group, PartialConfiguration& partial, support::Random& random)
        : m_group(group), m_partial(partial), m_random(random), m_genes(partial.configuration().genes)
    {
    }

    bool run_from_random_start(std::uint64_t effort_limit)
    {
        for (const Slot slot : m_group.parameters) {
            m_genes[slot] = domain(slot).draw(m_random);
        }
        const std::size_t patience = 10 + 10 * m_group.parameters.size();
        double lowest = measure();
        for (std::size_t idle = 0; idle < patience && m_partial.effort() < effort_limit; ++idle) {
            m_violation = measure();
            if (m_violation == 0) {
                return true;
            }
            if (m_violation < lowest) {
                lowest = m_violation;
                idle = 0;
            }
            move(m_random.pick(m_random.pick(m_violated)->causes));
        }
        return measure() == 0;
    }

    /// Descents end on the same few points, such as the end of a range. This moves on to a valid point nearby.
    void scatter()
    {
        std::vector<Slot> slots = m_group.parameters;
        std::erase_if(slots, [&](Slot slot) { return m_partial.configuration().genes[slot] == Gene::inactive; });
        m_random.shuffle(slots);
        slots.resize(std::min(slots.size(), k_most_scattered));
        for (const Slot slot : slots) {
            redraw_valid(slot);
        }
        measure();
    }

private:
    const Domain& domain(Slot slot) const { return m_partial.space().parameters()[slot].domain; }

    /// Loads the genes into the partial configuration and sums the violations.
    double measure()
    {
        double total = 0;
        m_violated.clear();
        for (const Step& step : m_group.steps) {
            if (m_partial.open(step.slot)) {
                m_partial.set(step.slot, m_genes[step.slot]);
            }
            for (const Clause& clause : step.clauses) {
                if (const double violation = clause.test.violation(m_partial.values()); violation > 0) {
                    total += violation;
                    m_violated.push_back(&clause);
                }
            }
        }
        return total;
    }

    /// Keeps `gene` unless it is worse. True if it is better.
    bool attempt(Slot slot, Gene gene)
    {
        if (m_violation == 0 || gene == m_genes[slot]) {
            return false;
        }
        const Gene before = std::exchange(m_genes[slot], gene);
        const double violation = measure();
        if (violation > m_violation) {
            m_genes[slot] = before;
            return false;
        }
        return violation < std::exchange(m_violation, violation);
    }

    /// True if any step in that direction helped.
    bool run_along(Slot slot, std::int64_t direction)
    {
        std::int64_t stride = direction;
        while (attempt(slot, domain(slot).moved(m_genes[slot], stride))) {
            stride *= 2;
        }
        return stride != direction;
    }

    void move(Slot slot)
    {
        if (m_random.chance(k_random_walk_share)) {
            m_genes[slot] = domain(slot).draw(m_random);
            return;
        }
        for (int i = 0; i < k_random_tries; ++i) {
            attempt(slot, domain(slot).draw(m_random));
        }
        // Enough runs to halve the distance across the largest domain.
        for (int runs = 0; runs < 64 && (run_along(slot, 1) || run_along(slot, -1)); ++runs) {
        }
    }

    /// Slice sampling (Neal 2003): each invalid draw shrinks the window towards the valid value that it started from.
    void redraw_valid(Slot slot)
    {
        const Gene valid = m_genes[slot];
        const std::uint64_t origin = domain(slot).rank(valid);
        std::uint64_t low = 0;
        std::uint64_t high = domain(slot).size() - 1;
        if (domain(slot).start() == Domain::Start::pareto) {
            high = std::min(high, 2 * origin + 1); // A small value stays small.
        }
        for (std::uint64_t rank = 0; (rank = low + m_random.below(high - low + 1)) != origin;) {
            m_genes[slot] = domain(slot).at(rank);
            if (measure() == 0) {
                return;
            }
            low = rank < origin ? rank + 1 : low;
            high = rank > origin ? rank - 1 : high;
        }
        m_genes[slot] = valid;
    }

    const Group& m_group;
    PartialConfiguration& m_partial;
    support::Random& m_random;
    std::vector<Gene> m_genes; ///< Inactive parameters keep a gene here, for when they become active.
    std::vector<const Clause*> m_violated;
    double m_violation = 0;
};

} // namespace

bool solve(const Group& group, PartialConfiguration& partial, support::Random& random, std::uint64_t effort_limit)
{
    LocalSearch search(group, partial, random);
    while (partial.effort() < effort_limit) {
        if (search.run_from_random_start(effort_limit)) {
            search.scatter();
            return true;
        }
    }
    return false;
}

} // namespace lamarck::problems
