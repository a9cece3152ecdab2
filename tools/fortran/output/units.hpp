#pragma once

#include "tools/fortran/dataflow/side_effects.hpp"

namespace lamarck::tools::fortran {

/// The unit of a statement of input or output. Null for `print`.
const Expr* unit_of(const Statement& statement);

/// True if `unit` is sure to be open with `access='stream'` at a statement, so that writes leave no record markers.
bool is_stream(SideEffects& side_effects, const Expr& unit, Index statement);

} // namespace lamarck::tools::fortran
