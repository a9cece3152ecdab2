#include "cli/campaign/summary.hpp"

#include "cli/printing/best_result.hpp"
#include "cli/printing/output.hpp"
#include "cli/printing/recipe.hpp"
#include "cli/process/signals.hpp"
#include "models/summary.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::cli {
using results::StopReason;
using support::Json;
namespace {

using CampaignPart = search::CampaignSummary::Part;

std::string state_of(const CampaignPart& part)
{
    return !part.fault.empty() ? "error" : part.search ? name_of(part.search->stop_reason) : "waiting";
}

/// The figure that the search's own report gives.
std::string best_cell(const search::BestResult& best_result)
{
    if (!best_result.best) {
        return "-";
    }
    const std::optional<results::RaceResult>& race = best_result.race;
    const double cost =
        race ? models::median(race->candidates[race->winner.value()].costs) : best_result.best->cost.value();
    return figure(best_result.selection.problem.goal.cost_of(cost));
}

std::string speedup_cell(const search::BestResult& best_result)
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

std::vector<std::string> summary_row(const CampaignPart& part, const std::optional<SearchAnswer>& answer)
{
    if (!answer) {
        return {part.name, "0", "-", "-", "-", state_of(part)};
    }
    const search::BestResult& best_result = answer->best_result();
    return {part.name,
            std::to_string(results::total_of(answer->tally())),
            support::format_duration(answer->search().seconds),
            best_cell(best_result),
            speedup_cell(best_result),
            state_of(part)};
}

Json part_json(const CampaignPart& part, const std::optional<SearchAnswer>& answer)
{
    Json json = answer ? answer->json() : Json::object({{"config", {}}, {"metrics", {}}, {"problem", part.name}});
    json.set("ended", state_of(part));
    json.set("error", part.fault.empty() ? Json() : Json(part.fault));
    return json;
}

void print_part(const CampaignPart& part, const std::optional<SearchAnswer>& answer)
{
    print("\n== " + part.name);
    if (!part.fault.empty()) {
        print(fmt::format("It could not {}: {}", answer ? "go on" : "begin", part.fault));
    } else if (!answer) {
        print("It has not begun.");
    }
    if (answer) {
        answer->print(part.fault.empty());
        print_recipe(answer->best_result());
    }
}

} // namespace

int report_campaign(const std::filesystem::path& named, const search::CampaignSummary& conclusion, bool as_json)
{
    if (conclusion.parts.size() == 1 && conclusion.parts.front().search) {
        return report_with_recipe(named, *conclusion.parts.front().search, as_json);
    }
    const std::filesystem::path database = database_after_search(named, conclusion.database);
    const results::Snapshot snapshot(database);
    std::vector<std::vector<std::string>> rows{{"problem", "trials", "time", "best", "speed-up", "ended"}};
    Json::Array list;
    bool has_failed = conclusion.halt == StopReason::disk_full;
    for (const CampaignPart& part : conclusion.parts) {
        std::optional<SearchAnswer> answer;
        if (part.search) {
            answer.emplace(snapshot.reader(), *part.search);
        }
        if (as_json) {
            list.push_back(part_json(part, answer));
        } else {
            print_part(part, answer);
            rows.push_back(summary_row(part, answer));
        }
        has_failed = (answer && answer->remark_and_judge()) || !part.fault.empty() || has_failed;
    }
    if (as_json) {
        print_json(Json::object({{"campaign", number_of(conclusion.key)},
                                 {"ended", conclusion.halt ? name_of(*conclusion.halt) : "complete"},
                                 {"problems", std::move(list)}}));
    } else {
        print("");
        print_table(rows);
        print_how_to_continue(database, conclusion.halt);
    }
    return conclusion.halt == StopReason::interrupted ? interruption_status() : has_failed ? 1 : 0;
}

} // namespace lamarck::cli
