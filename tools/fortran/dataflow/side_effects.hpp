#pragma once

#include "tools/fortran/syntax/program.hpp"

#include <map>
#include <optional>
#include <set>
#include <vector>

namespace lamarck::tools::fortran {

struct Access {
    const Symbol* symbol = nullptr;
    /// The part of it that is meant. Null if it may be any.
    const Expr* reference = nullptr;
    Index statement = k_nowhere;
    bool is_write = false;
    /// The write is certain, and leaves nothing of the old value.
    bool is_definition = false;
    bool passes_pointer = false;
};

struct Effects {
    /// Those of called routines are included, unless there is an obstacle.
    std::vector<Access> accesses;
    /// Set if more may happen than the accesses tell: input or output, MPI, allocation, an unknown call.
    std::optional<IllegalRewrite> obstacle;

    bool reads(const Symbol& variable) const;
};

/// The actual argument of `call` for the dummy at `position` of its routine, or null.
const Expr* actual_for(const Expr& call, const Scope& routine, std::size_t position);

/// True if a variable keeps its value when the routine that declares it returns, or belongs to no routine.
bool is_static(const Symbol& symbol);

/// What statements read and write. It follows calls into the routines that were read, and remembers its answers.
class SideEffects {
public:
    explicit SideEffects(const Program& program) : m_program(program), m_effects(program.statements.size()) {}

    const Program& program() const { return m_program; }
    /// The effects of the statement alone, not of what it encloses.
    const Effects& of(Index statement);
    /// The effects of evaluating one of its parts.
    Effects of(Index statement, const Expr& part);
    /// The statements that name `symbol` and may write it.
    std::vector<Index> writers_of(const Symbol& symbol);
    /// The statements that name and read it, outside the loops that count with it.
    const std::vector<Index>& free_readers_of(const Symbol& symbol);

private:
    class Collector;

    /// What a routine does, as its caller sees it.
    struct Summary {
        /// Accesses to what outlives the call.
        Effects effects;
        std::set<const Symbol*> written_dummies;
    };

    /// Null for a recursive call, or if calls are nested too deeply.
    const Summary* summary_of(const Scope& routine);

    const Program& m_program;
    std::vector<std::optional<Effects>> m_effects;
    std::map<const Scope*, std::optional<Summary>> m_summaries;
    std::map<const Symbol*, std::vector<Index>> m_free_readers;
    int m_depth = 0;
};

} // namespace lamarck::tools::fortran
