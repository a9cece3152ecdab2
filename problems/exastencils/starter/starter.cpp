#include "problems/exastencils/starter/starter.hpp"

#include "problems/exastencils/starter/default_space.hpp"
#include "problems/exastencils/starter/generator_command.hpp"
#include "support/error.hpp"
#include "support/formats/json.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace lamarck::problems {
namespace fs = std::filesystem;
using support::Json;
namespace {

constexpr std::size_t k_most_cpus = 1U << 20U;
constexpr std::size_t k_most_variants = 1000;

void check_platform(SpaceBuilder& builder)
{
    const KnowledgeFile& platform = builder.user().platform();
    if (const Value system = platform.get("targetOS"); !system.is_none() && system != Value("Linux")) {
        builder.note(fmt::format("the platform file has targetOS = {}; the code is built here, so make it \"Linux\"",
                                 system.json().dump()));
    }
}

/// The problem's member for it.
std::string add_proxy(SpaceBuilder& builder, std::int64_t fewer)
{
    const UserCase& user = builder.user();
    const std::int64_t finest = user.number("maxLevel", 0, 30);
    const std::int64_t coarsest = user.number("minLevel", 0, 30);
    if (names_levels_by_number(user.layers()) || !builder.are_free({"maxLevel"}, "a proxy")) {
        throw support::InputError("--proxy-levels: the layer files name levels by number; write `finest` and "
                                  "`coarsest` there, or leave the option out");
    }
    if (finest - fewer <= coarsest) {
        throw support::InputError(fmt::format("--proxy-levels {}: the levels go from {} to {}, and two must stay; give "
                                              "a smaller number",
                                              fewer, coarsest, finest));
    }
    builder.fix(k_fewer_levels, Value(0), "");
    if (!builder.is_defined("maxLevel")) {
        builder.derive("maxLevel", fmt::format("{} - {}", finest, k_fewer_levels));
    }
    return fmt::format(R"(  "proxy": {{"{}": [{}]}})", k_fewer_levels, fewer);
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
    const Layers& layers = builder.user().layers();
    const auto label =
        layers.find(R"(\bprint\s*\(\s*["']([\w :]*[\w:]) *["']\s*,\s*getTotalFromTimer\s*\(\s*["']solve["'])");
    if (label && !prints_solve_timer(layers)) {
        members.push_back(
            fmt::format(R"x("metrics": {{"time": {{"regex": "{}\\s*(\\S+)", "scale": 0.001}}}})x", *label));
    } else if (!prints_solve_timer(layers)) {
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
    block.add("generate", R"({"timeout": "10m"})");
    block.add("make", R"({"timeout": "10m"})");
    add_run_stage(builder, block);
    return block;
}

/// The problem for one set of files. A variant's is not named, and has these `keys` of the knowledge file.
std::string problem_text(const StarterRequest& request, const std::optional<Assignment>& keys, Starter& starter)
{
    const auto cpus = static_cast<std::int64_t>(std::clamp<std::size_t>(request.cpus, 1, k_most_cpus));
    SpaceBuilder builder{UserCase(request)};
    const UserCase& user = builder.user();
    for (const auto& [key, value] : keys.value_or(Assignment())) {
        builder.change(key, value);
    }
    fit_to_cpus(builder, cpus);
    const Decomposition decomposition = add_decomposition(builder, cpus, request.proxy_levels > 0);
    add_threads(builder, decomposition, cpus);
    add_loop_options(builder, decomposition, request.instruction_sets);
    add_solver_options(builder);
    builder.fix("testing_enabled", Value(false), "In testing mode the program prints no timers.");
    const std::string proxy = request.proxy_levels > 0 ? add_proxy(builder, request.proxy_levels) : "";
    check_platform(builder);
    note_missing_libraries(builder);
    Section block = exastencils_block(request, builder);
    const std::string output = add_convergence(builder, block).value_or("");

    std::vector<std::string> members = builder.finish();
    if (!keys) {
        members.insert(members.begin(), {"  \"name\": " + Json(request.settings.stem().string()).dump(),
                                         fmt::format(R"(  "aspects": {{"dimension": "{}D"}})", user.axes().size())});
    }
    members.insert(members.end(), {proxy, R"(  "objective": {"minimize": "time"})", output, block.text("exastencils")});
    std::erase(members, "");
    std::copy_if(builder.notes().begin(), builder.notes().end(), std::back_inserter(starter.notes),
                 [&](const std::string& note) { return !support::is_among(note, starter.notes); });
    const std::vector<fs::path> files = user.files();
    starter.inputs.insert(starter.inputs.end(), files.begin(), files.end());
    return fmt::format("// A search space for ExaStencils on {}. Keys that it does not set come from your files.\n"
                       "// Try it with `lamarck check --try`, then narrow or widen it as you see fit.\n{{\n{}\n}}\n",
                       support::count_of(static_cast<std::size_t>(cpus), "CPU"), support::join(members, ",\n"));
}

/// A number or a Boolean is one. All else is text, and so is `064`, which may be part of a file's name.
Value variant_value(const std::string& text)
{
    const Value value = literal_value(text);
    return value.is_none() || value.is_text() || (value.str() != text && !support::contains(text, "e-")) ? Value(text)
                                                                                                         : value;
}

/// Adds a file for each combination of the variants from `axis` on. Those before it are in the request and the `keys`.
void add_variant_files(const StarterRequest& request, std::size_t axis, const Assignment& keys, Starter& starter)
{
    if (axis == request.variants.size()) {
        starter.variant_files.emplace_back(request.output, problem_text(request, keys, starter));
        return;
    }
    const auto& [name, texts] = request.variants[axis];
    for (const std::string& text : texts) {
        StarterRequest chosen = request;
        const auto fill = [placeholder = "{" + name + "}", value = variant_value(text).str()](fs::path& path) {
            const fs::path before = std::exchange(path, support::replace_all(path.native(), placeholder, value));
            return path != before;
        };
        fill(chosen.output);
        Assignment with_this = keys;
        if (const std::array filled{fill(chosen.settings), fill(chosen.knowledge), fill(chosen.platform)};
            filled == std::array<bool, 3>{}) {
            with_this.set(name, variant_value(text));
        }
        add_variant_files(chosen, axis + 1, with_this, starter);
    }
}

Starter family_starter(StarterRequest request)
{
    Section variants;
    std::vector<std::string> placeholders;
    std::size_t count = 1;
    for (const auto& [name, texts] : request.variants) {
        std::vector<Value> values(texts.size());
        std::transform(texts.begin(), texts.end(), values.begin(), variant_value);
        variants.add(name, json_list(values));
        placeholders.push_back("{" + name + "}");
        if ((count *= texts.size()) > k_most_variants) {
            throw support::InputError(
                fmt::format("--variants: more than the limit of {} combinations; list fewer", k_most_variants));
        }
    }
    const fs::path base =
        fs::path(request.output.stem().native() + "-variants") / (support::join(placeholders, "-") + ".json");
    Starter starter{
        fmt::format("// Each variant has its space in a file of its own. What you add here changes all of them.\n"
                    "{{\n{},\n  \"extends\": {}\n}}\n",
                    variants.text("variants"), Json(base.native()).dump())};
    request.output = request.output.parent_path() / base;
    add_variant_files(request, 0, {}, starter);
    return starter;
}

} // namespace

Starter exastencils_starter(const StarterRequest& request)
{
    if (!request.variants.empty()) {
        return family_starter(request);
    }
    Starter starter;
    starter.text = problem_text(request, std::nullopt, starter);
    return starter;
}

} // namespace lamarck::problems
