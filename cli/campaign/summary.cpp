#include "cli/campaign/summary.hpp"

#include "cli/printing/best_result.hpp"
#include "cli/printing/output.hpp"
#include "cli/printing/recipe.hpp"
#include "cli/process/signals.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::cli {
using results::StopReason;
using search::BestResult;
using support::Json;
namespace {

using CampaignPart = search::CampaignSummary::Part;

std::string state_of(const CampaignPart& part)
{
    return !part.fault.empty() ? "error" : part.search ? name_of(part.search->stop_reason) : "waiting";
}

std::string best_cell(const BestResult& best_result)
{
    const problems::Goal& goal = best_result.selection.problem.goal;
    return best_result.best ? figure(goal.cost_of(search::shown_cost(*best_result.best, best_result.race))) : "-";
}

std::string speedup_cell(const BestResult& best_result)
{
    if (!best_result.speedup) {
        return "-";
    }
    const std::optional<results::RaceResult>& race = best_result.race;
    const bool is_sure =
        race ? race->candidates[race->winner.value()].beats_reference : best_result.selection.problem.is_deterministic;
    return fmt::format("{:.3f}x{}", *best_result.speedup,
                       is_sure ? ""
                       : race  ? " (not significant)"
                               : " (not confirmed)");
}

std::vector<std::string> summary_row(const CampaignPart& part, const std::optional<SearchReport>& report)
{
    if (!report) {
        return {part.name, "0", "-", "-", "-", state_of(part)};
    }
    const BestResult& best_result = report->best_result();
    return {part.name,
            std::to_string(results::total_of(report->tally())),
            support::format_duration(report->search().seconds),
            best_cell(best_result),
            speedup_cell(best_result),
            state_of(part)};
}

Json part_json(const CampaignPart& part, const std::optional<SearchReport>& report)
{
    Json json = report ? report->json() : Json::object({{"config", {}}, {"metrics", {}}, {"problem", part.name}});
    json.set("ended", state_of(part));
    json.set("error", part.fault.empty() ? Json() : Json(part.fault));
    return json;
}

void print_part(const CampaignPart& part, const std::optional<SearchReport>& report)
{
    print("\n== " + part.name);
    if (!part.fault.empty()) {
        print(fmt::format("It could not {}: {}", report ? "go on" : "begin", part.fault));
    } else if (!report) {
        print("It has not begun.");
    }
    if (report) {
        report->print(part.fault.empty());
        print_recipe(report->best_result());
    }
}

} // namespace

int report_campaign(const std::filesystem::path& named, const search::CampaignSummary& summary, bool as_json)
{
    if (summary.parts.size() == 1 && summary.parts.front().search) {
        return report_with_recipe(named, *summary.parts.front().search, as_json);
    }
    const std::filesystem::path database = database_after_search(named, summary.database);
    const results::Snapshot snapshot(database);
    std::vector<std::vector<std::string>> rows{{"problem", "trials", "time", "best", "speed-up", "ended"}};
    Json::Array list;
    bool has_failed = summary.stop_reason == StopReason::disk_full;
    for (const CampaignPart& part : summary.parts) {
        std::optional<SearchReport> report;
        if (part.search) {
            report.emplace(snapshot.reader(), *part.search);
        }
        if (as_json) {
            list.push_back(part_json(part, report));
        } else {
            print_part(part, report);
            rows.push_back(summary_row(part, report));
        }
        has_failed = (report && report->warn_and_check_failure()) || !part.fault.empty() || has_failed;
    }
    if (as_json) {
        print_json(Json::object({{"campaign", number_of(summary.key)},
                                 {"ended", summary.stop_reason ? name_of(*summary.stop_reason) : "complete"},
                                 {"problems", std::move(list)}}));
    } else {
        print("");
        print_table(rows);
        print_how_to_continue(database, summary.stop_reason);
    }
    return summary.stop_reason == StopReason::interrupted ? interruption_status() : has_failed ? 1 : 0;
}

} // namespace lamarck::cli
