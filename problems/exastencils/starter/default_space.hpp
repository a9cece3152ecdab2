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

/// Takes ranks and threads from the baseline until it fits the CPUs, since its time would overstate every gain.
void fit_to_cpus(SpaceBuilder& builder, std::int64_t cpus);

/// Whether the layer files would mean something else if the levels were numbered otherwise.
bool names_levels_by_number(const Layers& layers);

/// The option that is 0 for the real problem, and the number of levels that a proxy lacks.
constexpr const char* k_fewer_levels = "_fewer_levels";

/// Blocks and fragments, such that the finest grid keeps its cells. With `has_proxy`, k_fewer_levels lowers that grid.
Decomposition add_decomposition(SpaceBuilder& builder, std::int64_t cpus, bool has_proxy);

/// OpenMP, and the limit on ranks times threads.
void add_threads(SpaceBuilder& builder, const Decomposition& decomposition, std::int64_t cpus);

/// Polyhedral, vector and unrolling options.
void add_loop_options(SpaceBuilder& builder, const Decomposition& decomposition,
                      const std::vector<std::string>& instruction_sets);
void add_solver_options(SpaceBuilder& builder);

/// Adds to the `exastencils` block what each solve must reach. If the program prints no residuals that lamarck reads,
/// it gives the problem's member that has the output compared instead.
std::optional<std::string> add_convergence(SpaceBuilder& builder, Section& block);

/// Notes the libraries that the program needs and that the environment does not point to.
void note_missing_libraries(SpaceBuilder& builder);

} // namespace lamarck::problems
