#include "problems/exastencils/starter/starter.hpp"

#include "problems/exastencils/starter/default_space.hpp"
#include "problems/exastencils/starter/generator_command.hpp"
#include "support/formats/json.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::problems {
using support::Json;
namespace {

constexpr std::size_t k_most_cpus = 1U << 20U;

void check_platform(SpaceBuilder& builder)
{
    const KnowledgeFile& platform = builder.user().platform();
    if (const Value system = platform.get("targetOS"); !system.is_none() && system != Value("Linux")) {
        builder.note(fmt::format("the platform file has targetOS = {}; the code is built here, so make it \"Linux\"",
                                 system.json().dump()));
    }
    if (platform.find("simd_instructionSet") == nullptr && builder.is_defined("opt_vectorize")) {
        builder.note("the platform file has no simd_instructionSet, so vector code uses AVX; name your CPU's there");
    }
}

void add_convergence(SpaceBuilder& builder, Section& block)
{
    const Layers& layers = builder.user().layers();
    if (layers.generates_solver()) {
        return;
    }
    if (layers.mentions("Starting residual:") && layers.mentions("Residual after")) {
        block.comment("A run that reduces its residual less than this is wrong. Match it to your solver's own target.");
        block.add("residual_reduction", builder.user().value("solver_targetResReduction").json().dump());
        builder.note("the solver is written by hand: set \"residual_reduction\" to its target");
    } else {
        block.add("residual_reduction", "false");
        builder.note(
            "convergence is not checked: the program does not print 'Starting residual:' and 'Residual after'; "
            "add a \"check\", or a wrong solver may win");
    }
}

/// Without an application of the user's, the generator writes one that has the timer.
bool prints_solve_timer(const Layers& layers)
{
    return !layers.mentions(R"(\bFunc(?:tion)?\s+Application\b)") ||
           (layers.mentions(R"(\bprintAllTimers\s*\()") && layers.mentions(R"(\bstartTimer\s*\(\s*["']solve["'])"));
}

void add_run_stage(SpaceBuilder& builder, Section& block)
{
    std::vector<std::string> members{R"("timeout": "10m")"};
    if (!prints_solve_timer(builder.user().layers())) {
        members.emplace_back(R"("metrics": {"time": "wall"})");
        builder.note("the wall time of the whole program is measured: it prints no timer \"solve\"; to use another "
                     "timer, name it under \"timer\" and remove the metric");
    }
    if (builder.user().is_on("mpi_enabled")) {
        block.comment("Open MPI would bind all threads of a rank to one core, and count cores instead of CPUs.");
        block.comment("Version 4 reads the OMPI_ variables, and version 5 the PRTE_ ones.");
        members.emplace_back(
            R"("env": {"OMPI_MCA_hwloc_base_binding_policy": "none", "OMPI_MCA_rmaps_base_oversubscribe": "1",
              "PRTE_MCA_hwloc_default_binding_policy": "none",
              "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe"})");
    }
    block.add("run", members.size() == 1 ? "{" + members.front() + "}"
                                         : "{\n      " + support::join(members, ",\n      ") + "\n    }");
}

Section exastencils_block(const StarterRequest& request, SpaceBuilder& builder)
{
    const auto path = [&](const std::filesystem::path& file) { return Json(path_from_output(request, file)).dump(); };
    Section block;
    block.add("generator", json_list(generator_command(request, builder)));
    block.add("settings", path(request.settings));
    block.add("knowledge", path(request.knowledge));
    block.add("platform", path(request.platform));
    block.comment("Where you would run the generator: basePathPrefix starts here.");
    block.add("directory", path(builder.user().directory()));
    add_convergence(builder, block);
    block.add("generate", R"({"timeout": "10m"})");
    block.add("make", R"({"timeout": "10m"})");
    add_run_stage(builder, block);
    return block;
}

} // namespace

Starter exastencils_starter(const StarterRequest& request)
{
    const UserCase user(request);
    const auto cpus = static_cast<std::int64_t>(std::clamp<std::size_t>(request.cpus, 1, k_most_cpus));
    SpaceBuilder builder(user);
    const Decomposition decomposition = add_decomposition(builder, cpus);
    add_threads(builder, decomposition, cpus);
    add_loop_options(builder, decomposition);
    add_solver_options(builder);
    builder.fix("testing_enabled", false, "In testing mode the program prints no timers.");
    check_platform(builder);
    const Section block = exastencils_block(request, builder);

    std::vector<std::string> members = builder.members();
    members.insert(members.begin(), {"  \"name\": " + Json(request.settings.stem().string()).dump(),
                                     fmt::format(R"(  "aspects": {{"dimension": "{}D"}})", user.axes().size())});
    members.insert(members.end(), {R"(  "objective": {"minimize": "time"})", block.text("exastencils")});
    return {fmt::format("// A search space for ExaStencils on {}. Keys that it does not set come from the knowledge "
                        "file.\n// Try it with `lamarck check --try`, then narrow or widen it as you see fit.\n"
                        "{{\n{}\n}}\n",
                        support::count_of(static_cast<std::size_t>(cpus), "CPU"), support::join(members, ",\n")),
            builder.notes()};
}

} // namespace lamarck::problems
