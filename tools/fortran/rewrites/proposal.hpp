#pragma once

#include "tools/fortran/dataflow/strides.hpp"
#include "tools/fortran/rewrites/edits.hpp"
#include "tools/fortran/symbols/names.hpp"

#include <optional>
#include <string>
#include <vector>

/// A rewrite with its edits, or the reason why it is illegal. Each propose_ function below searches the whole program.
namespace lamarck::tools::fortran {

struct Proposal {
    /// Its name is not yet unique, and its refusal not yet set.
    Rewrite rewrite;
    std::vector<Edit> edits;
    std::optional<IllegalRewrite> illegal;

    /// For an interchange: the innermost loop of its nest.
    Index loop = k_nowhere;
    /// For a permutation: the new orders of its arrays.
    Layouts layouts;
};

/// "interchange_stream_52", from the routine and line of a statement.
inline std::string name_at(const Program& program, const std::string& kind, Index statement)
{
    return kind + "_" + program[statement].scope->routine->name + "_" + std::to_string(program[statement].line);
}

/// For the nests that are out of order if arrays have these layouts. With layouts, only nests that use them count.
std::vector<Proposal> propose_interchanges(SideEffects& side_effects, const ArrayAccesses& array_accesses,
                                           const Layouts& layouts);

/// For the nests that are out of order, and that none of `interchanges` repairs.
std::vector<Proposal> propose_permutations(SideEffects& side_effects, const ArrayAccesses& array_accesses,
                                           const std::vector<Proposal>& interchanges);

/// One for each routine with blocking calls.
std::vector<Proposal> propose_nonblocking(SideEffects& side_effects, Names& names);

std::vector<Proposal> propose_implied_dos(SideEffects& side_effects);

/// The counted loop whose body is just this counted loop, or `k_nowhere`.
Index perfect_parent(const Program& program, Index loop);

/// Throws IllegalRewrite if a directive on a loop further out may govern this one too.
void check_outer_directives(const Program& program, Index loop);

/// The text `i = 1, n` of a counted loop.
Span control_of(const Statement& loop);

} // namespace lamarck::tools::fortran
