#pragma once

#include "problems/exastencils/starter/space_builder.hpp"

/// The parts of the default space, in the order in which they are added.
namespace lamarck::problems {

/// The virtual option that says which loops OpenMP shares out.
constexpr const char* k_parallel_loops = "parallel_loops";

/// Polyhedral optimisation passes over every loop unless this key is on, with or without OpenMP.
constexpr const char* k_over_dimensions = "omp_parallelizeLoopOverDimensions";

/// How many ranks there are, or how many fragments each has.
struct Count {
    std::string term; ///< The count as a term of an expression.
    std::int64_t own = 1;
    std::int64_t most = 1;
};

struct Decomposition {
    Count ranks;
    Count fragments;
};

/// Blocks and fragments, such that the finest grid keeps its cells.
Decomposition add_decomposition(SpaceBuilder& builder, std::int64_t cpus);

/// OpenMP, and the limit on ranks times threads.
void add_threads(SpaceBuilder& builder, const Decomposition& decomposition, std::int64_t cpus);

/// Polyhedral, vector and unrolling options.
void add_loop_options(SpaceBuilder& builder, const Decomposition& decomposition);
void add_solver_options(SpaceBuilder& builder);

} // namespace lamarck::problems
