#include "cli/printing/recipe.hpp"

#include "cli/printing/best_result.hpp"
#include "cli/printing/output.hpp"
#include "cli/process/signals.hpp"
#include "tools/flags/recipe.hpp"

#include <fmt/core.h>

namespace lamarck::cli {

void print_recipe(const search::BestResult& best_result)
{
    if (const auto recipe = tools::flags::recipe_of(best_result)) {
        if (recipe->is_baseline) {
            print("Keep the baseline.");
        }
        print("Build from scratch with:\n  " + recipe->build + "\nRun with:\n  " + recipe->run);
    }
}

std::filesystem::path database_after_search(const std::filesystem::path& named, const std::filesystem::path& present)
{
    if (std::error_code ignored; present.empty() || std::filesystem::equivalent(named, present, ignored)) {
        return named;
    }
    remark(fmt::format("{} was moved or replaced during the search. The results are in {}", named.string(),
                       present.string()));
    return present;
}

int report_with_recipe(const std::filesystem::path& named, const search::SearchSummary& summary, bool as_json)
{
    const std::filesystem::path database = database_after_search(named, summary.database);
    const results::Snapshot snapshot(database);
    const SearchReport report(snapshot.reader(), summary);
    if (as_json) {
        print_json(report.json());
    } else {
        report.print();
        print_recipe(report.best_result());
        print_how_to_continue(database, summary.stop_reason);
    }
    const bool has_failed = report.warn_and_check_failure();
    return summary.stop_reason == results::StopReason::interrupted ? interruption_status() : has_failed ? 1 : 0;
}

} // namespace lamarck::cli
