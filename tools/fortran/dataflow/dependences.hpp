#pragma once

#include "tools/fortran/dataflow/strides.hpp"

#include <optional>
#include <set>
#include <string>
#include <vector>

namespace lamarck::tools::fortran {

/// What an `!$omp parallel do` says of a nest.
struct Threads {
    /// How many of the outermost loops the threads share.
    std::size_t loops = 0;
    /// The variables of which each thread has a copy.
    std::set<std::string> own;
};

/// The dependences between the iterations of a perfect nest of counted loops.
class Dependences {
public:
    /// `loops` go from the outside in. Throws IllegalRewrite if no other order can be legal.
    Dependences(SideEffects& side_effects, std::vector<Index> loops);

    /// Nothing if running the loops in this order keeps every dependence.
    std::optional<IllegalRewrite> obstacle_to(const Order& order, const Threads& threads) const;

private:
    /// For each loop, the signs that the distance between two iterations may have, as bits.
    using Directions = std::vector<unsigned>;

    struct Dependence {
        Directions directions;
        Access write;
        Access other;
    };

    struct Subscripted {
        Access access;
        /// Nothing for a subscript that may have any value.
        std::vector<std::optional<Polynomial>> subscripts;
    };

    void gather();
    void check_jump(Index index) const;
    void check_bounds() const;
    void check_aliases() const;
    const std::vector<Access>& accesses_of(const Symbol& symbol) const;
    bool may_change(const Polynomial& value) const;
    bool is_private(const Symbol& symbol);
    bool is_integer_reduction(const Symbol& symbol) const;
    Subscripted subscripted(const Access& access) const;
    void compare_all(const std::vector<Access>& accesses);
    bool narrow(const Polynomial& one, const Polynomial& other, Directions& directions) const;
    std::optional<IllegalRewrite> threading_obstacle(const Order& order, const Threads& threads) const;

    SideEffects& m_side_effects;
    const Program& m_program;
    std::vector<Index> m_loops;
    std::vector<const Symbol*> m_variables;

    /// The accesses of the body, by variable in the order of first use, and those of the bounds.
    std::vector<std::vector<Access>> m_accesses;
    std::vector<Access> m_bound_accesses;
    std::set<const Symbol*> m_written;
    /// The writes of temporaries and integer reductions.
    std::vector<Access> m_private_writes;
    Bindings m_bindings;
    std::vector<Dependence> m_dependences;
};

} // namespace lamarck::tools::fortran
