#pragma once

#include "cli/parsing/parser.hpp"
#include "results/output_guard/guard.hpp"
#include "search/campaign/campaign.hpp"

/// What `tune` and `resume` have in common.
namespace lamarck::cli {

struct RunOptions {
    bool detaches = false;
    std::filesystem::path log;
    bool as_json = false;
    results::CommandInputs inputs{}; ///< Files that the log must not overwrite, besides the database.
};

results::CommandInputs inputs_of(const search::CampaignRequest& request);

/// `--until`. The target must live until the action has run.
void add_deadline(const Command& command, std::optional<std::time_t>& target);

/// All options of `tune` but those of add_run_options(). `submit` takes them too.
void add_tune_options(const Command& command, search::CampaignRequest& target);

/// `--detach`, `--log` and `--json`.
void add_run_options(const Command& command, RunOptions& target);

/// Does the work in the foreground or detached, and reports on it. Returns the exit status.
int run_and_report(const std::filesystem::path& database, const RunOptions& run_options,
                   const std::function<search::CampaignSummary(search::SearchContext)>& work);

} // namespace lamarck::cli
