#include "evaluator/plan/launcher.hpp"

#include "support/text.hpp"

namespace lamarck::evaluator {
namespace {

using Words = std::vector<std::string>;

/// The command with its variables, as one list of arguments.
Words self_contained(const StagePlan& plan)
{
    if (plan.variables.empty()) {
        return plan.arguments;
    }
    Words words{"env"};
    Words settings;
    for (const auto& [name, value] : plan.variables) {
        if (value) {
            settings.push_back(name + "=" + *value);
        } else {
            words.insert(words.end(), {"-u", name});
        }
    }
    words.insert(words.end(), settings.begin(), settings.end());
    // env would take such a program for one more variable.
    if (support::contains(plan.arguments.front(), "=")) {
        words.insert(words.end(), {"/bin/sh", "-c", R"(exec "$0" "$@")"});
    }
    words.insert(words.end(), plan.arguments.begin(), plan.arguments.end());
    return words;
}

std::string remote_folder(const problems::Launcher& launcher, const problems::Assignment& values, const StagePlan& plan)
{
    if (auto folder = launcher.folder ? launcher.folder->render(values) : std::nullopt) {
        return std::move(*folder);
    }
    const std::string own = values.get(problems::k_work_dir).str();
    return plan.stage->folder.empty() ? own : own + "/" + plan.stage->folder;
}

} // namespace

void apply_launcher(const problems::Launcher& launcher, const problems::Assignment& values, StagePlan& plan)
{
    Words arguments = render_arguments(launcher.prefix, values);
    if (launcher.form == problems::Launcher::Form::exec) {
        const Words command = self_contained(plan);
        arguments.insert(arguments.end(), command.begin(), command.end());
    } else {
        // A local stage inherits this. It comes first, so that the stage's own value wins.
        plan.variables.emplace(plan.variables.begin(), "LC_NUMERIC", "C");
        arguments.push_back("cd " + support::shell_quote(remote_folder(launcher, values, plan)) + " && exec " +
                            support::shell_join(self_contained(plan)));
    }
    plan.arguments = std::move(arguments);
    plan.variables.clear();
}

} // namespace lamarck::evaluator
