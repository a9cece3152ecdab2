#pragma once

#include "cli/parsing/parser.hpp"
#include "results/output_guard/guard.hpp"
#include "search/campaign/campaign.hpp"

/// What `tune` and `resume` have in common.
namespace lamarck::cli {

struct Conduct {
    bool detaches = false;
    std::filesystem::path log;
    bool as_json = false;
    results::CommandInputs inputs{}; ///< What the log must not be, besides the database.
};

results::CommandInputs inputs_of(const search::CampaignRequest& request);

/// `--until`. The target must live until the action has run.
void add_deadline(const Command& command, std::optional<std::time_t>& target);

/// All options of `tune` but those of add_conduct(). `submit` takes them too.
void add_tune_options(const Command& command, search::CampaignRequest& target);

/// `--detach`, `--log` and `--json`.
void add_conduct(const Command& command, Conduct& target);

/// Does the work in the foreground or detached, and reports on it. Returns the exit status.
int conduct_campaign(const std::filesystem::path& database, const Conduct& conduct,
                     const std::function<search::CampaignConclusion(search::Audience)>& work);

} // namespace lamarck::cli
