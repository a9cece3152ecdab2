#pragma once

#include "results/campaigns.hpp"
#include "search/campaign/tune.hpp"

/// A campaign tunes one or more problems in turn, within shared limits. It is stored before its first evaluation. With
/// one problem, errors are thrown. With several, an error is stored with its problem and the others continue.
namespace lamarck::search {

struct CampaignRequest {
    std::vector<std::filesystem::path> problems;
    SearchRequest search; ///< For each problem. Its plan's budget and time are for all together.
    std::optional<std::time_t> until;
    std::vector<problems::Aspects> variants; ///< Chosen of the files that have variants. Without a choice, all.

    /// The problems, in their turn. Throws InputError.
    std::vector<problems::Definition> definitions() const;
};

struct CampaignSummary {
    struct Part {
        std::string name;
        std::optional<SearchSummary> search; ///< Nothing if it has not begun.
        std::string fault;
    };

    results::CampaignKey key{};
    std::vector<Part> parts;                        ///< Only one, if the request named a search.
    std::optional<results::StopReason> stop_reason; ///< `interrupted` or `disk_full`; nothing if it is complete.
    std::filesystem::path database{};               ///< Where it is now, since it may have been renamed.
};

/// Checks every problem before it writes anything.
CampaignSummary run_campaign(const CampaignRequest& request, SearchContext context);

/// Makes those checks of run_campaign() that do not depend on the machine. With `job_nodes`, the problems must also fit
/// a batch job of that size.
void check_campaign(const CampaignRequest& request, Listener& listener, std::optional<std::size_t> job_nodes = {});

struct ResumeRequest {
    std::filesystem::path database;

    /// `search` or `problem` selects one search. Without them, the latest unfinished campaign is resumed, or else the
    /// latest campaign.
    std::optional<std::int64_t> search;
    std::string problem;       ///< A name, or a problem file, which may have moved.
    problems::Aspects variant; ///< As in results::Selector.

    results::CampaignLimits limits; ///< New totals. One that is not given stays, unless it ended the campaign.
    std::optional<std::size_t> jobs;
    std::optional<std::filesystem::path> work_dir;
    bool ignores_slurm = false;
    bool uses_slurm = false; ///< Although the search was started without.
};

/// Resumes with the stored problem definitions. Refuses a search whose commands, inputs or platform have changed.
CampaignSummary resume(const ResumeRequest& request, SearchContext context);

/// "400 evaluations or 8h00m", "the time until Sun 2031-03-30 07:00 CEST".
std::string describe(const results::CampaignLimits& campaign_limits);

} // namespace lamarck::search
