// How the results of a user's program are checked, and what it needs in order to build.

#include "problems/exastencils/starter/default_space.hpp"
#include "support/formats/json.hpp"

#include <array>
#include <cstdlib>

#include <fmt/core.h>

namespace lamarck::problems {
namespace {

constexpr std::string_view k_number = R"((\d+(?:\.\d*)?(?:[eE][-+]?\d+)?))";

/// A hand-written solver prints its first residual, and later in that function compares another with a multiple of it.
bool add_written_targets(const Layers& layers, Section& block)
{
    const std::string start = R"(Starting residual:\s*["']\s*,\s*)";
    const auto first = layers.find(start + R"((\w+)\s*\))");
    if (!first || !layers.mentions("Residual after")) {
        return false;
    }
    const std::string up_to_comparison = start + R"((?:(?!\bFunc)[\s\S])*?<=?[\s(]*)";
    const auto reduction = layers.find(fmt::format(R"({}{}\s*\*\s*{}\b)", up_to_comparison, k_number, *first));
    const Value factor = literal_value(reduction.value_or(""));
    if (!factor.is_number() || factor.real() <= 0 || factor.real() >= 1) {
        return false;
    }
    block.comment("The targets of your solver. A run that reaches neither is wrong.");
    block.add("residual_reduction", factor.json().dump());
    const auto threshold = layers.find(
        fmt::format(R"(\Q{}\E\s*\*\s*{}\b[^\n{{]*?<=?[\s(]*{}(?![\w.]|\s*\*))", *reduction, *first, k_number));
    if (threshold) {
        block.add("residual_threshold", literal_value(*threshold).json().dump());
    }
    return true;
}

struct Library {
    const char* name;
    const char* use;      ///< A pattern for what calls it in a layer file.
    const char* variable; ///< By which the generated Makefile finds it.
};

constexpr std::array k_libraries{Library{"parallel HDF5", R"(\w_hdf5\s*\()", "HDF5_HOME"},
                                 Library{"PnetCDF", R"(\w_nc\s*\()", "PNETCDF_HOME"},
                                 Library{"VisIt's libsim", R"(\bvisit_(?:init|mainloop)\s*\()", "SIMV2DIR"}};

} // namespace

std::optional<std::string> add_convergence(SpaceBuilder& builder, Section& block)
{
    const Layers& layers = builder.user().layers();
    if (layers.generates_solver() || add_written_targets(layers, block)) {
        return std::nullopt;
    }
    block.add("residual_reduction", "false");
    builder.note("the program prints no residuals with a target that lamarck reads, so its output is compared with the "
                 "baseline's");
    return "  // Residuals are printed with few digits, and small ones change with the order of sums.\n"
           R"(  "output": {"relative": 1e-3, "absolute": 1e-9})";
}

void note_missing_libraries(SpaceBuilder& builder)
{
    for (const Library& library : k_libraries) {
        if (builder.user().layers().mentions(library.use) && std::getenv(library.variable) == nullptr) {
            builder.note(fmt::format("the program needs {}: install it, and set {} to the folder that has its include "
                                     "and lib",
                                     library.name, library.variable));
        }
    }
    if (builder.user().is_on("visit_enable")) {
        builder.note(
            "with visit_enable, the program waits for commands from VisIt: tune a copy that has no VisIt calls");
    }
}

} // namespace lamarck::problems
