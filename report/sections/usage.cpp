#include "report/sections/sections.hpp"
#include "search/setup/dry_run.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "tools/flags/recipe.hpp"

#include <fmt/core.h>

namespace lamarck::report {
using html::Html;
using html::tag;
namespace {

Html instruction(const Html& words, const std::string& lines)
{
    return tag("div.step", {tag("p", {words}), tag("pre", {lines})});
}

Html stage_instructions(const ProblemView& view, const problems::Procedure& procedure)
{
    const evaluator::ResolvedProblem resolved{view.problem(), procedure, {}, {}};
    const auto asked = view.problem().space.match(view.best_result.best->asked).configuration.value();
    Html files;
    std::vector<std::string> lines;
    try {
        for (const evaluator::StagePlan& plan : search::plan_evaluation(resolved, asked, ".")) {
            lines.push_back(plan.command_line());
            for (const auto& [name, content] : plan.files) {
                files += html::folded("The file " + name + ", which they read",
                                      tag("pre", {html::shortened(content, 20'000)}));
            }
        }
    } catch (const support::InputError&) {
        // For example, this machine cannot place the threads as the problem asks.
        return {};
    }
    Html all = instruction("These commands, in an empty folder, build and run it:", support::join(lines, "\n"));
    return all += files;
}

} // namespace

Html usage_section(const ProblemView& view)
{
    const search::BestResult& best_result = view.best_result;
    if (!best_result.best) {
        return {};
    }
    const results::Selection& selection = best_result.selection;
    const std::string options =
        fmt::format("--db {} --problem {}{}", support::shell_quote(view.reader.file().native()),
                    support::shell_quote(selection.revision.name),
                    selection.others.empty() ? "" : fmt::format(" --revision {}", number_of(selection.revision.key)));
    Html all;
    if (const auto recipe = tools::flags::recipe_of(best_result)) {
        all += instruction("Build from scratch with:", recipe->build);
        all += instruction("Run with:", recipe->run);
    } else if (selection.searches.front().knowledge) {
        all += instruction("Save it as a complete knowledge file for the generator:",
                           "lamarck export " + options + " --output tuned.knowledge");
    } else if (view.procedure && !view.procedure->stages.empty()) {
        all += stage_instructions(view, *view.procedure);
    }
    return all += instruction("A script gets all its values from:", "lamarck best " + options + " --json");
}

} // namespace lamarck::report
