#include "search/status/overview.hpp"

#include "problems/file/problem_file.hpp"
#include "results/changes.hpp"
#include "results/edited_problem.hpp"
#include "results/exchange/export.hpp"
#include "results/input_records.hpp"
#include "results/storage/lock.hpp"
#include "search/status/best_result.hpp"
#include "support/local_time.hpp"

#include <algorithm>

namespace lamarck::search {

namespace {

/// The search's own best, or else the best of its trials that the problem file still allows.
std::optional<double> allowed_best(const results::Reader& reader, const SearchOverview& one)
{
    if (!one.best) {
        return std::nullopt;
    }
    const problems::Problem problem =
        results::within_problem_file({one.revision, {}, problems::read_problem(one.search.definition)}).problem;
    const auto is_allowed = [&](const results::Trial& trial) {
        return results::configuration_of(trial, problem).has_value();
    };
    if (is_allowed(reader.trial(one.search.winner.value()))) {
        return one.best;
    }
    const auto next = reader.cheapest(one.revision.key, [&](const results::Trial& trial) {
        return trial.search == one.search.key && is_allowed(trial);
    });
    return next ? std::optional(problem.goal.cost_of(shown_cost(*next, one.search.race))) : std::nullopt;
}

} // namespace

std::string SearchOverview::state() const
{
    return process ? "running" : name_of(search.stop_reason.value_or(results::StopReason::interrupted));
}

support::Json SearchOverview::json() const
{
    support::Json json = results::search_json(search);
    json.set("problem", revision.name);
    json.set("platform", revision.provenance.platform);
    json.set("state", state());
    json.set("process", process);
    json.set("trials", results::total_of(tally));
    json.set("statuses", results::tally_json(tally));
    json.set("best", best);
    json.set("merged", search.merged.has_value());
    json.set("changes", support::Json::array_of(changes));
    json.set("unobserved", revision.gap.empty() ? support::Json() : support::Json(revision.gap));
    return json;
}

std::vector<SearchOverview> brief_overview(const results::Reader& reader, std::optional<results::RevisionKey> only)
{
    const std::optional<std::string> writer = results::WriteLock::holder(reader.file());
    std::vector<SearchOverview> all;
    const auto latest = writer && only ? reader.searches() : std::vector<results::Search>();
    for (const results::Search& search : only ? reader.searches(*only) : reader.searches()) {
        SearchOverview one{search, reader.revision(search.revision), reader.tally(search.key)};
        if (const auto winner = search.winner ? std::optional(reader.trial(*search.winner)) : std::nullopt;
            winner && winner->cost) {
            one.best = problems::read_problem(search.definition).goal.cost_of(shown_cost(*winner, search.race));
        }
        // Only the search that was started or resumed last can be running.
        one.is_being_written = all.empty() && writer && !search.merged && (!only || latest.front().key == search.key);
        one.process = one.is_being_written && !search.stop_reason ? writer : std::nullopt;
        all.push_back(std::move(one));
    }
    std::sort(all.begin(), all.end(), [](const auto& a, const auto& b) { return a.search.key < b.search.key; });
    return all;
}

std::vector<SearchOverview> overview(const results::Reader& reader)
{
    std::map<results::RevisionKey, std::vector<std::string>> changes;
    for (const results::Search& search : reader.searches()) {
        if (search.kind == results::SearchKind::tune && !changes.contains(search.revision)) {
            changes[search.revision] = results::changes_since(search, reader.revision(search.revision),
                                                              results::input_record(reader, search.revision));
        }
    }
    std::vector<SearchOverview> all = brief_overview(reader);
    for (SearchOverview& one : all) {
        if (one.search.kind == results::SearchKind::tune) {
            one.changes = changes[one.search.revision];
            one.best = allowed_best(reader, one);
        }
    }
    return all;
}

bool CampaignOverview::is_unfinished() const
{
    return std::any_of(campaign.parts.begin(), campaign.parts.end(), [](const auto& part) { return part.is_due; });
}

std::string CampaignOverview::state() const
{
    return is_running ? "running" : is_unfinished() ? "interrupted" : "complete";
}

support::Json CampaignOverview::json() const
{
    using support::Json;
    Json::Array parts;
    for (const results::Part& part : campaign.parts) {
        parts.push_back(Json::object({{"problem", part.name},
                                      {"search", part.search ? Json(number_of(*part.search)) : Json()},
                                      {"due", part.is_due},
                                      {"error", part.fault.empty() ? Json() : Json(part.fault)}}));
    }
    const results::CampaignLimits& campaign_limits = campaign.campaign_limits;
    return Json::object(
        {{"campaign", number_of(campaign.key.value())},
         {"state", state()},
         {"budget", campaign_limits.budget},
         {"time", campaign_limits.seconds},
         {"until", campaign_limits.until ? Json(support::format_universal_time(*campaign_limits.until)) : Json()},
         {"problems", std::move(parts)}});
}

std::vector<CampaignOverview> campaign_overview(const results::Reader& reader,
                                                const std::vector<SearchOverview>& searches)
{
    // Between two turns no search is running, but the campaign of the last one still is.
    const auto last =
        std::find_if(searches.begin(), searches.end(), [](const auto& one) { return one.is_being_written; });
    std::vector<CampaignOverview> all;
    for (results::Campaign& campaign : results::campaigns_of(reader)) {
        CampaignOverview& one = all.emplace_back(CampaignOverview{std::move(campaign)});
        one.is_running = last != searches.end() && one.is_unfinished() &&
                         std::any_of(one.campaign.parts.begin(), one.campaign.parts.end(),
                                     [&](const results::Part& part) { return part.search == last->search.key; });
    }
    return all;
}

} // namespace lamarck::search
