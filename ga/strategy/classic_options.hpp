#pragma once

#include <cstddef>
#include <cstdint>

namespace lamarck::ga {

/// The mutation of one gene.
struct MutationOptions {
    std::uint64_t largest_small_domain = 8; ///< In a domain up to this size, a gene mutates to any other value.
    std::uint64_t steps_per_interval = 32;  ///< A real interval is this many steps long.
    double redraw_chance = 0.2;             ///< That a gene of a larger ordered domain is drawn afresh.
};

/// The tuning constants of the classic search.
struct ClassicOptions {
    double mutation_chance = 0.2;              ///< That a child is mutated after crossover.
    std::size_t parents_per_elite = 20;        ///< One parent in this many survives into the next generation.
    std::size_t generations_per_patience = 10; ///< A population restarts after stagnating for `generations` / this.
    MutationOptions mutation{};
};

} // namespace lamarck::ga
