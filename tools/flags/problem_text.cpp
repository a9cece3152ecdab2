#include "tools/flags/problem_text.hpp"

#include "support/formats/json_layout.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace lamarck::tools::flags {
using namespace project;
using support::Json;
namespace {

struct Tolerance {
    double relative = 0;
    double absolute = 0; ///< For residuals, which are all rounding error.
};

constexpr Tolerance k_for_last_digits{1e-12, 0}; ///< Fortran may reorder a sum at any level.
constexpr Tolerance k_for_reordered_sums{1e-9, 1e-12};
constexpr Tolerance k_for_fast_math{1e-6, 1e-9};

Json output_json(const Request& request, const ProgramSetup& setup, const SearchSpace& space)
{
    // Intel's compilers reorder arithmetic by default, and each optimisation does it differently.
    const std::vector<Compiler> compilers = setup.compilers();
    const bool has_intel = std::any_of(compilers.begin(), compilers.end(), [](const Compiler& one) {
        return one.family == Family::icx || one.family == Family::icc;
    });
    const Comparison& comparison = request.comparison;
    const bool is_given = comparison.relative || comparison.absolute;
    const Tolerance usual = is_given                            ? Tolerance()
                            : request.allows_fast_math          ? k_for_fast_math
                            : space.varies_threads || has_intel ? k_for_reordered_sums
                                                                : k_for_last_digits;
    Words ignored = comparison.ignore;
    for (const std::string& version : space.versions) {
        ignored.push_back(R"((?<!\S)\S*\Q)" + version + R"(\E)");
    }
    Json output = Json::object({{"relative", comparison.relative.value_or(usual.relative)},
                                {"absolute", comparison.absolute.value_or(usual.absolute)},
                                {"ignore", Json::array_of(ignored)}});
    if (!comparison.ignored_files.empty()) {
        output.set("ignore_files", Json::array_of(comparison.ignored_files));
    }
    if (!comparison.file.empty()) {
        output.set("file", comparison.file);
    }
    return output;
}

Json::Array stages_of(const Request& request, const ProgramSetup& setup)
{
    Json run = setup.run;
    if (!request.time_regex.empty()) {
        Json time = Json::object({{"regex", request.time_regex}});
        if (!request.pick.empty() || setup.inputs.size() > 1) {
            time.set("pick", request.pick.empty() ? "sum" : request.pick);
        }
        run.set("metrics", Json::object({{"time", std::move(time)}}));
    }
    if (!setup.proxies.empty()) {
        Json::Array& words = *run.find("run")->as<Json::Array>();
        words.resize(words.size() - support::split_words(setup.proxies.back()).size());
        words.emplace_back("{_arguments*}");
    }
    Json::Array stages = setup.copy;
    if (setup.training) {
        stages.push_back(*setup.training);
    }
    stages.push_back(setup.build);
    // The timed run leaves only the last input's files, so the others also run by themselves to have theirs compared.
    for (std::size_t input = 1; setup.do_inputs_collide && !request.comparison.is_off && input < setup.inputs.size();
         ++input) {
        Json& stage = stages.emplace_back(with_line(run, setup.inputs[input - 1]));
        stage.set("name", fmt::format("input {}", input));
        stage.set("exclusive", true);
        stage.set("keep", Json::Array());
    }
    stages.push_back(std::move(run));
    return stages;
}

} // namespace

std::string problem_text(const std::string& name, const Request& request, const ProgramSetup& setup,
                         const SearchSpace& space)
{
    Json derived = space.derived;
    derived.set("flags", space.flags);
    Json problem = Json::object({{"name", name},
                                 {"family", "flags"},
                                 {"aspects", Json::object({{"compiler", setup.compiler.version}})},
                                 {"parameters", space.parameters},
                                 {"baseline", space.baseline},
                                 {"derived", std::move(derived)},
                                 {"stages", stages_of(request, setup)}});
    if (!space.constraints.empty()) {
        problem.set("constraints", space.constraints);
    }
    if (!setup.proxies.empty()) {
        problem.set("fixed", Json::object({{"_arguments", setup.proxies.back()}}));
        problem.set("proxy", Json::object({{"_arguments",
                                            Json::array_of(Words(setup.proxies.begin(), setup.proxies.end() - 1))}}));
    }
    problem.set("reduce", true);
    // The best configurations lie on a plateau, so more finalists would hardly find a better one.
    problem.set("confirm", Json::object({{"finalists", 2}, {"rounds", 6}}));
    problem.set("cutoff", Json::object({{"factor", 3}, {"slack", 0.2}}));
    problem.set("output", request.comparison.is_off ? Json(false) : output_json(request, setup, space));
    return std::string(k_heading) + support::lay_out(problem);
}

} // namespace lamarck::tools::flags
