#pragma once

#include "tools/fortran/dataflow/side_effects.hpp"
#include "tools/fortran/symbols/polynomial.hpp"

#include <optional>
#include <string>
#include <vector>

namespace lamarck::tools::fortran {

/// Why two accesses may touch the same memory under different names. Nothing if they cannot. The standard forbids
/// arguments that overlap, but programs have them, so the known calls are checked.
std::optional<std::string> why_aliased(const Program& program, const Access& one, const Access& other);

/// The names of the components in `a(i)%b%c(j)`, as "%b%c%".
std::string component_path(const Expr* reference);

/// True if two accesses name the same variable, and the same components as far as both go.
bool share_a_name(const Access& one, const Access& other);

/// The subscripts of `a(i)%b(j, k)` from the fastest to the slowest: j, k, i. Null where an array has none.
std::vector<const Expr*> subscripts_of(const Expr& reference);

struct Extent {
    Polynomial first;
    Polynomial count;
};

/// The bounds that a list in a declaration or `allocate` states. Nothing if it leaves one open.
std::optional<std::vector<Extent>> extents_in(std::span<const Expr> bounds, const Bindings& bindings = {});

/// The bounds of an array, if they can be stated in terms that keep their values as long as it exists.
std::optional<std::vector<Extent>> extents_of(SideEffects& side_effects, const Symbol& array);

/// The number of elements along each dimension of an array or section. One below zero stands for none.
std::optional<std::vector<Polynomial>> shape_of(SideEffects& side_effects, const Expr& array);

} // namespace lamarck::tools::fortran
