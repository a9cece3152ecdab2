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

Html stage_instructions(const Study& study, const problems::Procedure& procedure)
{
    const evaluator::Subject subject{study.problem(), procedure, {}, {}};
    const auto asked = study.problem().space.match(study.standing.best->asked).configuration.value();
    Html files;
    std::vector<std::string> lines;
    try {
        for (const evaluator::StagePlan& plan : search::plan_evaluation(subject, asked, ".")) {
            lines.push_back(plan.command_line());
            for (const auto& [name, content] : plan.files) {
                files += html::folded("The file " + name + ", which they read",
                                      tag("pre", {html::shortened(content, 20'000)}));
            }
        }
    } catch (const support::InputError&) {
        // This machine cannot place the threads as the problem asks, for one.
        return {};
    }
    Html all = instruction("These commands, in an empty folder, build and run it:", support::join(lines, "\n"));
    return all += files;
}

} // namespace

Html usage_section(const Study& study)
{
    const search::Standing& standing = study.standing;
    if (!standing.best) {
        return {};
    }
    const results::Selection& selection = standing.selection;
    const std::string options =
        fmt::format("--db {} --problem {}{}", support::shell_quote(study.reader.file().native()),
                    support::shell_quote(selection.revision.name),
                    selection.others.empty() ? "" : fmt::format(" --revision {}", number_of(selection.revision.key)));
    Html all;
    if (const auto recipe = tools::flags::recipe_of(standing)) {
        all += instruction("Build from scratch with:", recipe->build);
        all += instruction("Run with:", recipe->run);
    } else if (selection.searches.front().knowledge) {
        all += instruction("Save it as a complete knowledge file for the generator:",
                           "lamarck export " + options + " --output tuned.knowledge");
    } else if (study.procedure && !study.procedure->stages.empty()) {
        all += stage_instructions(study, *study.procedure);
    }
    return all += instruction("A script gets all its values from:", "lamarck best " + options + " --json");
}

} // namespace lamarck::report
