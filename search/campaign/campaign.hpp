#pragma once

#include "results/campaigns.hpp"
#include "search/campaign/tune.hpp"

/// Several problems, tuned one after the other within shared limits. A campaign is stored before its first evaluation.
/// One of a single problem throws what goes wrong. In a larger one, that is the fault of one part, and the rest go on.
namespace lamarck::search {

struct CampaignRequest {
    std::vector<std::filesystem::path> problems;
    SearchRequest search; ///< For each problem. Its plan's budget and time are for all together.
    std::optional<std::time_t> until;
};

struct CampaignSummary {
    struct Part {
        std::string name;
        std::optional<SearchSummary> search; ///< Nothing if it has not begun.
        std::string fault;
    };

    results::CampaignKey key{};
    std::vector<Part> parts;                 ///< Only the chosen one, if one was resumed by itself.
    std::optional<results::StopReason> halt; ///< `interrupted` or `disk_full`, if it has not come to its end.
    std::filesystem::path database{};        ///< Where it is now, since it may have been renamed.
};

/// Checks every problem before it writes anything.
CampaignSummary run_campaign(const CampaignRequest& request, SearchContext context);

/// Those of its checks that hold wherever it will run.
/// With `job_nodes`, the problems must also fit a batch job of that size.
void check_campaign(const CampaignRequest& request, Listener& listener, std::optional<std::size_t> job_nodes = {});

struct ResumeRequest {
    std::filesystem::path database;

    /// Either picks one search. Otherwise it is the unfinished campaign that ran last, or else the last one.
    std::optional<std::int64_t> search;
    std::string problem; ///< A name, or a problem file, which may have moved.

    results::Allowance limits; ///< New totals. One that is not given stays, unless it ended the campaign.
    std::optional<std::size_t> jobs;
    std::optional<std::filesystem::path> work_dir;
    bool ignores_slurm = false;
    bool uses_slurm = false; ///< Although the search was started without.
};

/// Goes on with the stored definitions, but not with a search whose commands, inputs or platform have changed.
CampaignSummary resume(const ResumeRequest& request, SearchContext context);

/// "400 evaluations or 8h00m", "the time until Sun 2031-03-30 07:00 CEST".
std::string describe(const results::Allowance& allowance);

} // namespace lamarck::search
