#pragma once

#include "results/reader.hpp"

#include <ctime>

namespace lamarck::results {

enum class CampaignKey : std::int64_t {};

/// The limits that the problems of a campaign share. The first that is reached ends it.
struct CampaignLimits {
    std::optional<std::size_t> budget; ///< Trials.
    std::optional<double> seconds;     ///< Without the time during which it was interrupted.
    std::optional<std::time_t> until;

    bool is_empty() const { return !budget && !seconds && !until; }
};

/// One problem of a campaign.
struct Part {
    std::string name;
    problems::Definition definition;
    Plan plan; ///< For a search that has not begun, which will make its folder below this work folder.
    std::optional<SearchKey> search;
    bool is_due = true; ///< It is running, or waiting to run.
    std::string fault;  ///< What kept it from beginning or going on.
};

/// One `lamarck tune`, of one problem or several.
struct Campaign {
    std::optional<CampaignKey> key; ///< Nothing until it is stored.
    CampaignLimits campaign_limits;
    std::vector<Part> parts;
};

/// Oldest first.
std::vector<Campaign> campaigns_of(const Reader& reader);

/// Adds a campaign and gives it its key, or updates it. The connection is the writer's, within a transaction.
void store_campaign(const Connection& connection, Campaign& campaign);

/// The seconds that a search has spent on reduction and confirmation.
double confirmation_seconds_of(const Reader& reader, SearchKey search);

} // namespace lamarck::results
