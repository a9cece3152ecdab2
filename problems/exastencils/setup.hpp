#pragma once

#include "problems/exastencils/layers.hpp"
#include "problems/space/space.hpp"
#include "problems/values/template.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lamarck::problems {

/// What an evaluation's folder holds, and what the generator is told to make there.
constexpr std::string_view k_settings_file = "case.settings";
constexpr std::string_view k_knowledge_file = "case.knowledge";
constexpr std::string_view k_platform_file = "case.platform";
constexpr std::string_view k_generated_folder = "generated";
constexpr std::string_view k_generated_program = "exastencils";

/// The one key of the platform file that an option can set.
constexpr std::string_view k_instruction_set = "simd_instructionSet";

/// The placeholder for the number of MPI ranks.
constexpr std::string_view k_ranks = "ranks";

/// The `exastencils` block of a problem, apart from its three stages: generate, make and run.
struct ExaStencilsSetup {
    KnowledgeFile settings;
    KnowledgeFile knowledge;
    KnowledgeFile platform;
    Layers layers;
    std::filesystem::path base;                 ///< Where the paths of the layer files start.
    std::vector<std::filesystem::path> sources; ///< Every file of the user's that the generator reads.
    std::vector<Template> mpiexec;
    std::string timer;                        ///< The one that gives the metric `time`.
    std::optional<double> residual_reduction; ///< The target; by default the generated solver's.
    std::optional<double> residual_threshold; ///< A residual that is good enough; by default the generated solver's.
    bool checks_convergence = true;
    bool prechecks = true;
};

/// False for virtual parameters and for options whose name starts with an underscore.
bool is_written(const Space& space, std::string_view option);

/// The written parameters and derived options.
std::vector<std::string> searched_keys(const Space& space);

/// Those of the options that are written.
Assignment written_options(const Space& space, const Assignment& options);

/// `base` with every written option that has a value set in it.
KnowledgeFile with_options(KnowledgeFile base, const Space& space, const Assignment& options);

} // namespace lamarck::problems
