#pragma once

#include "tools/fortran/syntax/program.hpp"

namespace lamarck::tools::fortran {

/// Sets the type and rank of an expression whose symbol and children are resolved. An operation that is not the
/// language's own gets the type `unknown`.
void infer_type(Expr& expr, bool overloads_operators);

/// True if assigning `value` to `target` is the language's own assignment.
bool is_plain_assignment(const Expr& target, const Expr& value, bool overloads_operators);

/// The name at the start of `a(i)%b(j)`. Null unless `expr` is a variable or constant, or a part of one.
const Expr* root_of(const Expr& expr);

/// True if two arguments of a call are one array, or parts of it.
bool repeats_an_array(const Expr& call);

/// True if a variable, or a component on the way to a part of it, is a pointer.
bool passes_pointer(const Expr& designator);

} // namespace lamarck::tools::fortran
