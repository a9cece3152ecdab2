#pragma once

#include "results/campaigns.hpp"

#include <span>

/// How the problems of a campaign divide its allowance.
namespace lamarck::search {

/// What one problem has used so far.
struct ProblemUsage {
    std::size_t trials = 0;
    double seconds = 0;
    bool is_due = true; ///< It will run again.
};

/// The limits of one search, as totals.
struct Share {
    std::optional<std::size_t> budget;
    std::optional<double> seconds;
};

/// The share of one problem. All due problems are raised to the same total, as far as the remaining allowance goes. So
/// what one leaves unused goes to later ones, and an interrupted one gets the same share again. `now` is in seconds
/// since 1970.
Share share_of(const results::CampaignLimits& campaign_limits, std::span<const ProblemUsage> usages,
               std::size_t position, double now);

} // namespace lamarck::search
