#include "search/campaign/shares.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::search {
namespace {

/// The total that each due problem can have. Problems that have already used more get nothing further.
template <typename Amount>
double common_level(double total, std::span<const ProblemUsage> usages, Amount ProblemUsage::*used)
{
    std::vector<double> due;
    for (const ProblemUsage& usage : usages) {
        if (usage.is_due) {
            due.push_back(static_cast<double>(usage.*used));
        } else {
            total -= static_cast<double>(usage.*used);
        }
    }
    std::sort(due.begin(), due.end());
    for (; !due.empty() && due.back() * static_cast<double>(due.size()) > total; due.pop_back()) {
        total -= due.back();
    }
    return due.empty() ? 0 : total / static_cast<double>(due.size());
}

} // namespace

Share share_of(const results::CampaignLimits& campaign_limits, std::span<const ProblemUsage> usages,
               std::size_t position, double now)
{
    const ProblemUsage& own = usages[position];
    Share share;
    if (campaign_limits.budget) {
        const double level = common_level(static_cast<double>(*campaign_limits.budget), usages, &ProblemUsage::trials);
        share.budget = std::max(own.trials, static_cast<std::size_t>(std::ceil(level)));
    }
    std::optional<double> seconds = campaign_limits.seconds;
    if (campaign_limits.until) {
        double by_deadline = static_cast<double>(*campaign_limits.until) - now;
        for (const ProblemUsage& usage : usages) {
            by_deadline += usage.seconds;
        }
        seconds = std::min(by_deadline, seconds.value_or(by_deadline));
    }
    if (seconds) {
        share.seconds = std::max(own.seconds, common_level(*seconds, usages, &ProblemUsage::seconds));
    }
    return share;
}

} // namespace lamarck::search
