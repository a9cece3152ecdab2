#pragma once

#include "problems/space/definition.hpp"

#include <cstddef>
#include <vector>

namespace lamarck::problems {

/// A constraint, or one of the parts that `and` joins in it.
struct Clause {
    Expression test;
    std::size_t constraint = 0; ///< Its position in the definition.
    std::vector<Slot> causes;   ///< The parameters that can change its truth, directly or not.
};

/// Gives one parameter or derived option its value, then tests the clauses whose inputs are now complete.
struct Step {
    Slot slot = 0;
    std::vector<Clause> clauses;
};

/// Options tied together by conditions, formulas and constraints, in an order that respects their dependencies.
/// Groups are independent, so each can be sampled and counted alone.
struct Group {
    std::vector<Step> steps;
    std::vector<Slot> parameters;
};

struct Grouping {
    std::vector<Group> groups;
    std::vector<Slot> constants; ///< Derived options that no parameter affects, in dependency order.
    /// Derived options on which no condition or constraint depends, in dependency order. They are in no group, so one
    /// that joins all flags into a command line ties nothing together, and candidates need not work it out.
    std::vector<Slot> results;
    std::vector<Clause> constant_tests; ///< Clauses that no parameter affects.
};

/// Throws InputError if options depend on each other in a cycle.
Grouping find_groups(const SpaceDefinition& definition);

} // namespace lamarck::problems
