#include "search/campaign/usage.hpp"

#include "problems/file/problem_file.hpp"

#include <algorithm>
#include <chrono>

#include <fmt/core.h>

namespace lamarck::search {
using results::CampaignLimits;
using results::StopReason;
namespace {

// The smallest extension worth running, as a fraction of the search's time so far. The reduction takes a fifth of the
// new total.
constexpr double k_least_extension = 0.05;
constexpr double k_least_extension_with_reduction = 0.3;

double seconds_since_1970()
{
    return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

} // namespace

CampaignUsage::CampaignUsage(const results::Reader& reader, const results::Campaign& campaign)
    : m_reader(reader), m_campaign(campaign), m_parts(campaign.parts.size())
{
    for (results::Search& search : reader.searches()) {
        const auto part = std::find_if(campaign.parts.begin(), campaign.parts.end(),
                                       [&](const results::Part& one) { return one.search == search.key; });
        if (part != campaign.parts.end()) {
            PartState& state = m_parts[part - campaign.parts.begin()];
            state.tally = reader.tally(search.key);
            state.search = std::move(search);
        }
    }
}

ProblemUsage CampaignUsage::usage_of(std::size_t position) const
{
    const std::optional<results::Search>& stored = search(position);
    const bool is_due = m_campaign.parts[position].is_due;
    const bool is_spent = !is_due && has_ended_by(position, StopReason::budget);
    return {std::max(trials(position) + (stored ? stored->plan.proxy_trials : 0),
                     is_spent ? stored->plan.budget.value_or(0) : 0),
            stored ? stored->seconds : 0, is_due};
}

Share CampaignUsage::share(std::size_t position) const
{
    std::vector<ProblemUsage> usages;
    usages.reserve(m_parts.size());
    for (std::size_t other = 0; other < m_parts.size(); ++other) {
        usages.push_back(usage_of(other));
    }
    usages[position].is_due = true;
    return share_of(m_campaign.campaign_limits, usages, position, seconds_since_1970());
}

Share CampaignUsage::share(std::size_t position, const CampaignLimits& own) const
{
    const ProblemUsage alone{trials(position), usage_of(position).seconds};
    return share_of(own, {&alone, 1}, 0, seconds_since_1970());
}

bool CampaignUsage::was_stopped_by_limit(std::size_t position) const
{
    return has_ended_by(position, StopReason::budget) || has_ended_by(position, StopReason::time);
}

bool CampaignUsage::is_unfinished(std::size_t position) const
{
    const std::optional<results::Search>& stored = search(position);
    return !stored || !stored->stop_reason || !results::is_complete(*stored->stop_reason);
}

bool CampaignUsage::is_worth_a_turn(std::size_t position, const Share& share) const
{
    const std::optional<results::Search>& stored = search(position);
    const double seconds = usage_of(position).seconds;
    const auto leaves = [&](std::size_t spent, double time) {
        return (!share.budget || *share.budget > spent) && (!share.seconds || *share.seconds > seconds + time);
    };
    if (is_unfinished(position)) {
        // A search with a working trial is brought to its end, however late it is.
        return m_parts[position].tally.contains(problems::Status::ok) || leaves(trials(position), 0);
    }
    if (!was_stopped_by_limit(position)) {
        return false;
    }
    const double closing = 2 * results::confirmation_seconds_of(m_reader, stored->key);
    if (has_ended_by(position, StopReason::budget)) {
        return leaves(stored->plan.budget.value_or(0), closing);
    }
    const bool reduces = problems::read_problem(stored->definition).reduces;
    return leaves(trials(position),
                  closing + (reduces ? k_least_extension_with_reduction : k_least_extension) * seconds);
}

CampaignLimits CampaignUsage::updated_limits(CampaignLimits old, const CampaignLimits& given,
                                             std::optional<std::size_t> only) const
{
    std::size_t spent = 0;
    std::size_t charged = 0;
    bool is_any_due = false;
    bool is_any_complete = false;
    bool is_any_timed_out = false;
    for (std::size_t position = only.value_or(0); position <= only.value_or(m_parts.size() - 1); ++position) {
        spent += trials(position);
        charged += usage_of(position).trials;
        is_any_due = is_any_due || m_campaign.parts[position].is_due;
        is_any_complete = is_any_complete || !is_unfinished(position);
        is_any_timed_out = is_any_timed_out || has_ended_by(position, StopReason::time);
    }
    if (given.budget && *given.budget < spent) {
        throw support::InputError(fmt::format("--budget {} is a total, and the {} has had {} trials; give a larger one",
                                              *given.budget, only || m_parts.size() == 1 ? "search" : "campaign",
                                              spent));
    }
    // Drop the limit that stopped it, which would stop it again at once.
    const bool is_over = is_any_complete && !is_any_due;
    const bool is_out_of_time = (is_over && is_any_timed_out) || (old.until && *old.until <= std::time(nullptr));
    const bool is_out_of_trials = is_over && (!is_any_timed_out || charged >= old.budget.value_or(0));
    const bool gives_time = given.seconds || given.until;
    if (given.budget || (gives_time && is_out_of_trials)) {
        old.budget = given.budget;
    }
    if (gives_time || (given.budget && is_out_of_time)) {
        old.seconds = given.seconds;
        old.until = given.until;
    }
    return old;
}

bool CampaignUsage::has_ended_by(std::size_t position, StopReason stop_reason) const
{
    return search(position) && search(position)->stop_reason == stop_reason;
}

} // namespace lamarck::search
