#pragma once

#include "results/reader.hpp"

#include <ctime>

namespace lamarck::results {

enum class CampaignKey : std::int64_t {};

/// What the problems of a campaign share. The first to run out ends it.
struct Allowance {
    std::optional<std::size_t> budget; ///< Trials.
    std::optional<double> seconds;     ///< Without the time that it lay interrupted.
    std::optional<std::time_t> until;

    bool is_empty() const { return !budget && !seconds && !until; }
};

/// One problem of a campaign.
struct Part {
    std::string name;
    problems::Definition definition;
    Plan plan; ///< For a search that has not begun. Its work folder is the one below which that will make its own.
    std::optional<SearchKey> search;
    bool is_due = true; ///< It is having its turn, or waiting for it.
    std::string fault;  ///< What kept it from beginning or going on.
};

/// One `lamarck tune`, of one problem or several.
struct Campaign {
    std::optional<CampaignKey> key; ///< Nothing until it is stored.
    Allowance allowance;
    std::vector<Part> parts;
};

/// Oldest first.
std::vector<Campaign> campaigns_of(const Reader& reader);

/// Adds a campaign and gives it its key, or updates it. The connection is the writer's, within a transaction.
void store_campaign(const Connection& connection, Campaign& campaign);

/// What a search's evaluations after the search proper have taken: those of reduction and confirmation.
double closing_seconds(const Reader& reader, SearchKey search);

} // namespace lamarck::results
