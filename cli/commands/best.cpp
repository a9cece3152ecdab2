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
    search::BestResult best_result =
        search::find_best_result(results::Snapshot(options.database).reader(), options.selector);
    best_result.changes = search::find_changes(best_result.selection);
    if (options.as_json) {
        print_json(tools::flags::json_with_recipe(best_result));
    } else {
        const results::Revision& revision = best_result.selection.revision;
        print(fmt::format("{}, {} ({})\nPlatform: {}", revision.name,
                          support::count_of(results::total_of(best_result.tally), "trial"), describe(best_result.tally),
                          revision.provenance.platform));
        print_best_result(best_result);
        print_recipe(best_result);
    }
    remark_on_selection(best_result.selection, best_result.changes);
    return best_result.best ? 0 : 1;
}

} // namespace

void add_best(const Command& root)
{
    const Command command =
        root.subcommand("best", "Show the best configuration found so far, even while a search is running",
                        "lamarck best --db results.db --json");
    const auto options = std::make_shared<BestOptions>();
    add_database(command, options->database);
    add_selector(command, options->selector);
    add_json(command, options->as_json);
    command.action([options] { return run_best(*options); });
}

} // namespace lamarck::cli
