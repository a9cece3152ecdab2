#include "tools/flags/recipe.hpp"

#include "evaluator/plan/plan.hpp"
#include "problems/file/problem_file.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "tools/flags/profile_guided.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::tools::flags {
using namespace project;
using problems::Assignment;
using problems::Stage;
using support::Json;
namespace {

/// The stage's command with its values in place. A StagePlan passes them in variables, which is hard to read.
std::string readable_line(const Stage& stage, const Assignment& values)
{
    if (!stage.shell) {
        return support::shell_join(evaluator::render_arguments(stage.run, values));
    }
    using Kind = problems::Template::Part::Kind;
    std::string line;
    for (const problems::Template::Part& part : stage.shell->parts()) {
        const std::string value = values.get(part.text).str();
        const char quote = open_quote(line);
        if (part.kind == Kind::literal) {
            line += part.text;
        } else if (quote == 0) {
            line += support::shell_join(part.kind == Kind::words ? support::split_words(value) : Words{value});
        } else {
            const bool is_plain = value.find_first_of("'\"\\$`") == std::string::npos;
            line += is_plain ? value : quote + support::shell_quote(value) + quote;
        }
    }
    return line;
}

/// Stands for the folder in which the user will build.
constexpr std::string_view k_build_folder_mark = "/@build-folder@";

std::string with_pwd(std::string line)
{
    for (std::size_t at = 0; (at = line.find(k_build_folder_mark)) != std::string::npos;) {
        const char quote = open_quote(line.substr(0, at));
        line.replace(at, k_build_folder_mark.size(), quote == '\'' ? R"('"$PWD"')" : quote == 0 ? R"("$PWD")" : "$PWD");
    }
    return line;
}

std::string build_line(const std::vector<Stage>& stages, const Stage& build, const Assignment& best,
                       const Assignment& baseline)
{
    Words steps;
    const auto usual = evaluator::plan_stage(build, baseline).variables;
    for (const auto& variable : evaluator::plan_stage(build, best).variables) {
        if (variable.second && !variable.first.starts_with("LAMARCK_") &&
            std::find(usual.begin(), usual.end(), variable) == usual.end()) {
            steps.push_back(fmt::format("export {}={}", variable.first, support::shell_quote(*variable.second)));
        }
    }
    const auto training =
        std::find_if(stages.begin(), stages.end(), [](const Stage& one) { return one.name == k_training_stage; });
    if (training != stages.end() && best.get("pgo") == problems::Value("on")) {
        std::string line = readable_line(*training, best);
        line = line.substr(line.find('\n') + 1);
        line.resize(line.size() - (line.ends_with(" && true") ? std::string_view(" && true").size() : 0));
        // A build command would take the instrumented objects for up to date.
        steps.push_back(
            !build.shell ? line
                         : fmt::format("touch training.start && {} && find . -newer training.start -type f -regex "
                                       "'.*[.]l?[oa]' -delete && rm -f {}",
                                       line, support::shell_join(evaluator::render_arguments(build.produces, best))));
    }
    steps.push_back(readable_line(build, best));
    return with_pwd(support::join(steps, " && "));
}

Recipe recipe_without_build(const Stage& run, const Assignment& best, const Assignment& baseline)
{
    Recipe recipe{std::string(support::trim(best.get("flags").str()))};
    const auto usual = evaluator::plan_stage(run, baseline).variables;
    Words unset;
    Words settings;
    for (const auto& variable : evaluator::plan_stage(run, best).variables) {
        const auto& [name, value] = variable;
        const bool is_usual = std::find(usual.begin(), usual.end(), variable) != usual.end();
        if (!value && name != "LD_PRELOAD") {
            unset.insert(unset.end(), {"-u", name});
        } else if (value && !is_usual) {
            recipe.environment.emplace_back(name, *value);
            settings.push_back(name + "=" + support::shell_quote(*value));
        }
    }
    if (!unset.empty()) {
        settings.insert(settings.begin(), "env " + support::shell_join(unset));
    }
    // Variables in front of a line reach only its first command.
    const std::string line = readable_line(run, best);
    settings.push_back(run.shell && !settings.empty() ? "sh -c " + support::shell_quote(line) : line);
    recipe.run = support::join(settings, " ");
    return recipe;
}

} // namespace

Json Recipe::json() const
{
    return Json::object({{"flags", flags},
                         {"build", build},
                         {"env", Json::Object(environment.begin(), environment.end())},
                         {"run", run}});
}

std::optional<Recipe> recipe_of(const search::BestResult& best_result)
{
    const problems::Problem& problem = best_result.selection.problem;
    const auto& race = best_result.race;
    const bool is_gain_unproven = race && race->reference && !race->candidates[*race->reference].has_failed &&
                                  !race->candidates[race->winner.value()].beats_reference &&
                                  best_result.selection.fixed_parameters.empty();
    const auto best = is_gain_unproven   ? problem.baseline
                      : best_result.best ? results::configuration_of(*best_result.best, problem)
                                         : std::nullopt;
    if (problem.family != "flags" || !best || !problem.baseline ||
        problem.space.options(*best).get("flags").is_none()) {
        return std::nullopt;
    }
    try {
        std::vector<Stage> stages = problems::read_procedure(problem).stages;
        for (Stage& stage : stages) {
            stage.confinement.reset();
        }
        const auto build = std::find_if(stages.begin(), stages.end(), [](const Stage& s) { return s.name == "build"; });
        if (build == stages.end()) {
            return std::nullopt;
        }
        const auto values = [&](const problems::Configuration& one, std::string_view folder) {
            return evaluator::template_values(problem, one, folder);
        };
        Recipe recipe = recipe_without_build(stages.back(), values(*best, "."), values(*problem.baseline, "."));
        recipe.build = build_line(stages, *build, values(*best, k_build_folder_mark),
                                  values(*problem.baseline, k_build_folder_mark));
        recipe.is_baseline = best == problem.baseline;
        return recipe;
    } catch (const support::InputError&) {
        // The best result already reports the files that are missing.
        return std::nullopt;
    }
}

support::Json json_with_recipe(const search::BestResult& best_result)
{
    support::Json json = best_result.json();
    if (const auto recipe = recipe_of(best_result)) {
        json.set("recipe", recipe->json());
    }
    return json;
}

} // namespace lamarck::tools::flags
