#pragma once

#include "tools/fortran/dataflow/side_effects.hpp"

#include <span>

namespace lamarck::tools::fortran {

/// What the paths from a statement reach before they give a variable a new value.
struct Reach {
    /// A statement that may read the old value.
    Index read = k_nowhere;
    /// Some path comes to the goal.
    bool is_at_goal = false;
};

/// Follows all paths from `from`, up to `goal`.
Reach reach(SideEffects& side_effects, const Symbol& variable, Index from, Index goal);

/// Nothing if no one reads the value that `variable` has when the construct `opening` has ended.
std::optional<IllegalRewrite> use_after(SideEffects& side_effects, const Symbol& variable, Index opening);

/// Throws IllegalRewrite if the bounds of a nest cannot all be evaluated before it. `loops` go from the outside in.
void check_early_bounds(const Program& program, std::span<const Index> loops);

/// True if control may go from this statement to a label.
bool may_jump(const Statement& statement);

/// The OpenMP, OpenACC or compiler directive that stands directly before a statement, or `k_nowhere`.
Index directive_before(const Program& program, Index statement);

} // namespace lamarck::tools::fortran
