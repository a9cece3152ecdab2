#pragma once

#include "tools/fortran/dataflow/side_effects.hpp"
#include "tools/fortran/symbols/polynomial.hpp"

#include <map>
#include <span>
#include <vector>

/// How loops move through memory. These are estimates that suggest rewrites; no proof rests on them.
namespace lamarck::tools::fortran {

/// A reference to an array element within a loop.
struct ArrayAccess {
    Access access;
    /// From the fastest to the slowest, with scalars such as `ip = i + 1` replaced by their values.
    std::vector<Polynomial> subscripts;
};

/// A new order of dimensions or loops: the old position of each.
using Order = std::vector<std::size_t>;
using Layouts = std::map<const Symbol*, Order>;

struct Stride {
    enum class Kind { none, unit, regular, irregular };

    Kind kind = Kind::none;
    /// Zero if successive iterations stay close in memory, and larger the slower the dimension that they move along.
    std::size_t distance = 0;
};

Stride stride_of(const ArrayAccess& array_access, const Statement& loop, const Layouts& layouts = {});

class ArrayAccesses {
public:
    explicit ArrayAccesses(SideEffects& side_effects);

    /// Those in the body of a loop, at any depth.
    std::span<const ArrayAccess> in(Index loop) const;

private:
    void add(SideEffects& side_effects, Index index, Bindings& bindings);

    const Program& m_program;
    std::vector<ArrayAccess> m_array_accesses;
};

/// The nearest loop around a statement, or `k_nowhere`.
Index loop_around(const Program& program, Index statement);

bool is_innermost(const Program& program, Index loop);

} // namespace lamarck::tools::fortran
