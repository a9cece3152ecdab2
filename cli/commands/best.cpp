#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/best_result.hpp"
#include "cli/printing/output.hpp"
#include "cli/printing/recipe.hpp"
#include "support/text.hpp"
#include "tools/flags/recipe.hpp"

#include <fmt/core.h>

namespace lamarck::cli {
namespace {

struct BestOptions {
    std::filesystem::path database;
    results::Selector selector;
    bool as_json = false;
};

int run_best(const BestOptions& options)
{
    search::Standing standing = search::find_standing(results::Snapshot(options.database).reader(), options.selector);
    standing.changes = search::find_changes(standing.selection);
    if (options.as_json) {
        print_json(tools::flags::json_with_recipe(standing));
    } else {
        const results::Revision& revision = standing.selection.revision;
        print(fmt::format("{}, {} ({})\nPlatform: {}", revision.name,
                          support::count_of(results::total_of(standing.tally), "trial"), describe(standing.tally),
                          revision.provenance.platform));
        print_standing(standing);
        print_recipe(standing);
    }
    remark_on_selection(standing.selection, standing.changes);
    return standing.best ? 0 : 1;
}

} // namespace

void add_best(const Command& root)
{
    const Command command = root.subcommand("best", "Show the best configuration so far, also while a search runs",
                                            "lamarck best --db results.db --json");
    const auto options = std::make_shared<BestOptions>();
    add_database(command, options->database);
    add_selector(command, options->selector);
    add_json(command, options->as_json);
    command.action([options] { return run_best(*options); });
}

} // namespace lamarck::cli
