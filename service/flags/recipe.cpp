#include "service/flags/recipe.hpp"

#include "evaluator/stages/plan.hpp"
#include "problems/file/problem_file.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>

namespace lamarck::service::flags {
using problems::Assignment;
using problems::Stage;
using support::Json;
namespace {

/// A plan hands values to a shell in variables. People want them in the line.
std::string readable_line(const Stage& stage, const Assignment& values)
{
    if (!stage.shell) {
        return shell_line(evaluator::render_arguments(stage.run, values));
    }
    using Kind = problems::Template::Part::Kind;
    std::string line;
    for (const problems::Template::Part& part : stage.shell->parts()) {
        const std::string value = values.get(part.text).str();
        const char quote = open_quote(line);
        if (part.kind == Kind::literal) {
            line += part.text;
        } else if (quote == 0) {
            line += shell_line(part.kind == Kind::words ? support::split_words(value) : Words{value});
        } else {
            const bool is_plain = value.find_first_of("'\"\\$`") == std::string::npos;
            line += is_plain ? value : quote + support::shell_quote(value) + quote;
        }
    }
    return line;
}

Recipe write_out(const Stage& build, const Stage& run, const Assignment& best, const Assignment& baseline)
{
    Recipe recipe{std::string(support::trim(best.get("flags").str())), readable_line(build, best)};
    const auto usual = evaluator::plan_stage(run, baseline).variables;
    Words unset;
    Words settings;
    for (const auto& variable : evaluator::plan_stage(run, best).variables) {
        const auto& [name, value] = variable;
        if (!value) {
            unset.insert(unset.end(), {"-u", name});
        } else if (std::find(usual.begin(), usual.end(), variable) == usual.end()) {
            recipe.environment.emplace_back(name, *value);
            settings.push_back(name + "=" + support::shell_quote(*value));
        }
    }
    if (!unset.empty()) {
        settings.insert(settings.begin(), "env " + shell_line(unset));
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

std::optional<Recipe> recipe_of(const Standing& standing)
{
    const problems::Problem& problem = standing.selection.problem;
    const auto best = standing.best ? results::configuration_of(*standing.best, problem) : std::nullopt;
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
        return write_out(*build, stages.back(), evaluator::template_values(problem, *best, "."),
                         evaluator::template_values(problem, *problem.baseline, "."));
    } catch (const support::InputError&) {
        // The standing says what has gone.
        return std::nullopt;
    }
}

} // namespace lamarck::service::flags
