#include "cli/commands/commands.hpp"
#include "cli/parsing/options.hpp"
#include "cli/printing/output.hpp"
#include "search/batch/chain.hpp"
#include "search/campaign/campaign.hpp"
#include "search/status/overview.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::cli {
using search::CampaignOverview;
using search::SearchOverview;
using support::Json;
namespace {

struct StatusOptions {
    std::filesystem::path database;
    bool as_json = false;
};

std::vector<std::string> row_of(const SearchOverview& one)
{
    const results::Search& search = one.search;
    const std::size_t trials = results::total_of(one.tally);
    const auto ok = one.tally.find(problems::Status::ok);
    const bool has_ended = search.stop_reason && search.stop_reason != results::StopReason::interrupted;
    return {std::to_string(number_of(search.key)),
            one.revision.name,
            std::to_string(number_of(search.revision)),
            name_of(search.kind),
            search.started,
            support::format_duration(search.seconds),
            std::to_string(trials) + (search.plan.budget ? fmt::format("/{}", *search.plan.budget) : ""),
            std::to_string(trials - (ok == one.tally.end() ? 0 : ok->second)),
            one.best ? figure(*one.best) : "-",
            (has_ended ? "ended: " : "") + one.state() + (one.process ? " as " + *one.process : "")};
}

/// Adds a row for each problem that has not begun, and gives the lines that go below the table.
std::vector<std::string> add_campaigns(const std::vector<CampaignOverview>& campaigns,
                                       std::vector<std::vector<std::string>>& rows)
{
    std::vector<std::string> lines;
    for (const CampaignOverview& one : campaigns) {
        const results::Campaign& campaign = one.campaign;
        std::vector<std::string> names;
        std::string faults;
        for (const results::Part& part : campaign.parts) {
            names.push_back(part.name);
            faults += part.fault.empty() ? "" : fmt::format("\n  {} was given up: {}", part.name, part.fault);
            if (!part.search) {
                rows.push_back(
                    {"-", part.name, "-", "tune", "-", "-", "0", "0", "-", part.is_due ? "waiting" : "error"});
            }
        }
        if (names.size() > 1 || !faults.empty() || (campaign.campaign_limits.until && one.is_unfinished())) {
            lines.push_back(fmt::format("Campaign {} is {}: {} for {}.{}", number_of(campaign.key.value()), one.state(),
                                        search::describe(campaign.campaign_limits), support::join(names, ", "),
                                        faults));
        }
    }
    return lines;
}

void print_overview(const std::vector<SearchOverview>& searches, const std::vector<CampaignOverview>& campaigns)
{
    std::vector<std::vector<std::string>> rows{
        {"search", "problem", "revision", "kind", "started", "time", "trials", "failed", "best", "state"}};
    std::map<results::RevisionKey, std::string> notes;
    for (const SearchOverview& one : searches) {
        rows.push_back(row_of(one));
        if (!one.changes.empty()) {
            notes[one.revision.key] = "is not current: " + support::join(one.changes, "; ");
        } else if (!one.revision.gap.empty()) {
            notes[one.revision.key] = "may not be current: " + one.revision.gap;
        }
    }
    const std::vector<std::string> lines = add_campaigns(campaigns, rows);
    print_table(rows);
    for (const std::string& line : lines) {
        print(line);
    }
    for (const auto& [revision, changes] : notes) {
        print(fmt::format("Revision {} {}.", number_of(revision), changes));
    }
}

int run_status(const StatusOptions& options)
{
    std::vector<SearchOverview> searches;
    std::vector<CampaignOverview> campaigns;
    const auto job = search::batch::find_live_job(options.database);
    // The first job of a chain makes the database.
    if (std::error_code ignored; !job || std::filesystem::exists(options.database, ignored)) {
        const results::Snapshot snapshot(options.database);
        searches = search::overview(snapshot.reader());
        campaigns = search::campaign_overview(snapshot.reader(), searches);
    }
    if (!options.as_json) {
        if (!job || !searches.empty()) {
            print_overview(searches, campaigns);
        }
        if (job) {
            print(fmt::format("Slurm job {} is {}.", job->job, job->state));
        }
        return 0;
    }
    Json::Array list;
    std::size_t trials = 0;
    for (const SearchOverview& one : searches) {
        list.push_back(one.json());
        trials += results::total_of(one.tally);
    }
    Json::Array campaign_list;
    for (const CampaignOverview& one : campaigns) {
        campaign_list.push_back(one.json());
    }
    print_json(Json::object({{"trials", trials},
                             {"searches", std::move(list)},
                             {"campaigns", std::move(campaign_list)},
                             {"slurm", job ? Json::object({{"job", job->job}, {"state", job->state}}) : Json()}}));
    return 0;
}

} // namespace

void add_status(const Command& root)
{
    const Command command = root.subcommand("status", "List the searches in a database, with their progress and state",
                                            "lamarck status --db results.db");
    const auto options = std::make_shared<StatusOptions>();
    add_database(command, options->database);
    add_json(command, options->as_json);
    command.action([options] { return run_status(*options); });
}

} // namespace lamarck::cli
