#include "problems/exastencils/starter/default_space.hpp"

#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::problems {
namespace {

constexpr const char* k_coloring = "solver_smoother_coloring";
constexpr const char* k_pre = "solver_smoother_numPre";
constexpr const char* k_post = "solver_smoother_numPost";

void add_steps(SpaceBuilder& builder)
{
    const UserCase& user = builder.user();
    builder.search(k_pre, integers({0, 1, 2, 3, 4}));
    builder.search(k_post, integers({0, 1, 2, 3, 4}));
    const bool smooths = user.value(k_pre).integer() + user.value(k_post).integer() >= 1;
    if (smooths && (builder.is_defined(k_pre) || builder.is_defined(k_post))) {
        builder.require(fmt::format("{} + {} >= 1", builder.term(k_pre), builder.term(k_post)), "A cycle must smooth.");
    }
}

void add_coloring(SpaceBuilder& builder)
{
    // The user's spelling stands in for ours, so that no colouring is listed under two names.
    const Value own = builder.user().value(k_coloring);
    const std::string spelling = support::to_lower(own.text());
    const Value none = spelling == "none" ? own : Value("None");
    const bool is_red_black = spelling == "red-black" || spelling == "rb" || spelling == "2-way";
    std::vector<Value> colorings{none, is_red_black ? own : Value("red-black")};
    if (const std::size_t dimensions = builder.user().axes().size(); dimensions > 1) {
        const std::string name = dimensions == 2 ? "4-way" : "8-way";
        colorings.push_back(spelling == name ? own : Value(name));
    }
    const bool own_races =
        own == none && builder.user().is_on("omp_enabled") && builder.user().is_on("omp_parallelizeLoopOverDimensions");
    if (builder.search(k_coloring, colorings) && builder.is_defined(k_parallel_loops) && !own_races) {
        builder.require(fmt::format("{} != '{}' or {} != 'dimensions'", k_coloring, none.text(), k_parallel_loops),
                        "Without colours, threads within one fragment would race.");
    }
}

} // namespace

void add_solver_options(SpaceBuilder& builder)
{
    const UserCase& user = builder.user();
    if (!user.layers().generates_solver()) {
        builder.note("the solver_* keys are not searched: the layer files have no 'generate solver' statement");
        return;
    }
    builder.heading("The generated solver. A configuration counts only if it reaches the residual target.");
    add_steps(builder);
    builder.search_interval("solver_smoother_damping", 0.6, 1.3);
    add_coloring(builder);
    builder.search("solver_cgs", {Value("CG"), Value("BiCGStab")});
    if (user.is_on("solver_smoother_jacobiType")) {
        const std::string reason = "With it, the generated solver makes no progress.";
        builder.fix("solver_smoother_jacobiType", Value(false), reason);
        builder.note("solver_smoother_jacobiType must be false, in the baseline too. " + reason);
    }
    if (user.is_on("solver_silent")) {
        builder.fix("solver_silent", Value(false), "The residuals are needed to check convergence.");
    }
}

} // namespace lamarck::problems
