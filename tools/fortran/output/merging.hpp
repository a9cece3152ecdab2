#pragma once

#include "tools/fortran/dataflow/side_effects.hpp"

#include <string>

namespace lamarck::tools::fortran {

/// What a write needs in order to take the items of many iterations and still give the same bytes.
struct Merging {
    /// Null if it is unformatted.
    const Expr* format = nullptr;
    /// A literal to put in its place. Empty if it can stay.
    std::string new_format;
};

/// Throws IllegalRewrite if the bytes might differ.
Merging merging_of(SideEffects& side_effects, Index write);

/// True for a `write` or `print` whose output leaves the program.
bool is_external_write(const Statement& statement);

} // namespace lamarck::tools::fortran
