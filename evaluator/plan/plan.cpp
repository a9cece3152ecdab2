#include "evaluator/plan/plan.hpp"

#include "evaluator/plan/confine.hpp"
#include "evaluator/plan/launch_settings.hpp"
#include "evaluator/plan/shell_line.hpp"
#include "support/text.hpp"

namespace lamarck::evaluator {
using problems::Assignment;
using problems::Value;
using support::shell_quote;

std::string StagePlan::command_line() const
{
    std::vector<std::string> unset;
    std::vector<std::string> words;
    for (const auto& [name, value] : variables) {
        if (value) {
            words.push_back(name + "=" + shell_quote(*value));
        } else {
            unset.push_back("-u " + shell_quote(name));
        }
    }
    words.push_back(support::shell_join(arguments));
    const std::string line =
        (unset.empty() ? "" : "env " + support::join(unset, " ") + " ") + support::join(words, " ");
    return stage->folder.empty() ? line : "(cd " + shell_quote(stage->folder) + " && " + line + ")";
}

Assignment template_values(const problems::Problem& problem, const problems::Configuration& configuration,
                           const std::filesystem::path& folder)
{
    Assignment values = problem.space.options(configuration);
    for (const auto& [name, value] : Assignment(values)) {
        if (value.is_text() && support::contains(value.text(), "{work_dir}")) {
            values.set(name, Value(support::replace_all(value.text(), "{work_dir}", folder.native())));
        }
    }
    values.set(problems::k_problem_dir, Value(problem.definition.folder().native()));
    values.set(problems::k_work_dir, Value(folder.native()));
    return values;
}

std::vector<std::string> render_arguments(const std::vector<problems::Template>& arguments, const Assignment& values)
{
    std::vector<std::string> result;
    for (const problems::Template& argument : arguments) {
        for (std::string& word : argument.render_arguments(values)) {
            result.push_back(std::move(word));
        }
    }
    return result;
}

StagePlan plan_stage(const problems::Stage& stage, const Assignment& values, const std::vector<std::string>& prefix)
{
    StagePlan plan{&stage, render_arguments(stage.run, values), {}, {}, render_arguments(stage.produces, values)};
    for (const auto& [name, value] : stage.environment) {
        plan.variables.emplace_back(name, value.render(values));
    }
    if (stage.shell) {
        ShellLine line = render_shell_line(*stage.shell, values);
        plan.arguments = line.arguments();
        plan.variables.insert(plan.variables.end(), line.variables.begin(), line.variables.end());
    }
    for (const problems::FileTemplate& file : stage.files) {
        plan.files.emplace_back(file.name, support::join(render_arguments(file.lines, values), ""));
    }
    plan.arguments.insert(plan.arguments.begin(), prefix.begin(), prefix.end());
    add_confinement(plan, values);
    add_launch_settings(plan, values, current_environment());
    return plan;
}

} // namespace lamarck::evaluator
