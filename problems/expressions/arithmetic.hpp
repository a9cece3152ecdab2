#pragma once

#include "problems/expressions/tree.hpp"
#include "problems/values/value.hpp"

#include <optional>

namespace lamarck::problems {

/// `left op right` for the operators from `add` to `power`, on numbers and Booleans, by Python's rules: `/` is real,
/// and `//` and `%` round down. An integer that leaves 64 bits becomes a real.
/// Nothing where Python raises an error or gives a complex number.
std::optional<Value> compute(Operator op, Value left, Value right);

} // namespace lamarck::problems
