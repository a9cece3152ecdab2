#pragma once

#include "problems/space/space.hpp"

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace lamarck::problems {

/// A configuration under construction, with the values of all options that can make it invalid. This is the one
/// validity check that every source of candidates goes through. Reuse one object: its steps allocate nothing.
class PartialConfiguration {
public:
    /// The space must outlive this object.
    explicit PartialConfiguration(const Space& space);

    const Space& space() const { return *m_space; }
    const Configuration& configuration() const { return m_configuration; }
    std::span<const Value> values() const { return m_values; }

    /// Starts a step, once the steps before it in its group are done. True if the slot is an active parameter, whose
    /// gene must then be set. Otherwise the slot has become inactive, or has its derived value.
    bool open(Slot slot);
    void set(Slot slot, Gene gene);

    /// The first of the step's clauses that does not hold; null if all do.
    const Clause* first_violated(const Step& step) const;

    /// Which values violate the clause, and the remedy.
    std::string explain(const Clause& clause) const;

    /// Takes over a settled configuration.
    void load(const Configuration& configuration);

    /// Makes the outcome of crossover or mutation canonical: inactive parameters lose their gene, and active ones
    /// without a gene draw one. False, leaving `candidate` as it was, if a constraint does not hold.
    bool settle(Configuration& candidate, support::Random& random);

    /// Draws the group's parameters from their start distributions, up to the first violated clause.
    bool draw(const Group& group, support::Random& random);
    /// Repeats draw() until it succeeds. False if that has not happened within `effort`.
    bool draw_until_valid(const Group& group, support::Random& random, std::uint64_t effort);

    /// The number of steps opened so far: a measure of effort that does not depend on the machine.
    std::uint64_t effort() const { return m_effort; }

private:
    const Space* m_space;
    Configuration m_configuration;
    std::vector<Value> m_values;
    std::uint64_t m_effort = 0;
};

} // namespace lamarck::problems
