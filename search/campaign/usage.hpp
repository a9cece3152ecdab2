#pragma once

#include "search/campaign/shares.hpp"

namespace lamarck::search {

/// What the problems of a campaign have used, read from the database once, and the shares that follow from it.
class CampaignUsage {
public:
    /// The reader and the campaign must outlive this object, which sees later changes to the campaign.
    CampaignUsage(const results::Reader& reader, const results::Campaign& campaign);

    /// Nothing if that part has not begun.
    const std::optional<results::Search>& search(std::size_t position) const { return m_parts[position].search; }
    std::size_t trials(std::size_t position) const { return results::total_of(m_parts[position].tally); }

    /// A search that was stopped by its budget counts as having used all of it, even if the reduction left some.
    ProblemUsage usage_of(std::size_t position) const;

    /// The part's share of the campaign's allowance, as if it were due.
    Share share(std::size_t position) const;
    /// The part's share of an allowance that is for it alone.
    Share share(std::size_t position, const results::CampaignLimits& own) const;

    /// Whether its budget or time ran out, so that it could use a larger share.
    bool was_stopped_by_limit(std::size_t position) const;
    /// Whether its search has not started or is not complete.
    bool is_unfinished(std::size_t position) const;

    /// False if the share leaves nothing to do, or too little to pay for another confirmation.
    bool is_worth_a_turn(std::size_t position, const Share& share) const;

    /// The `given` limits, plus those of `old` that did not stop the campaign, or its `only` part.
    /// Throws InputError for a budget that is less than what is spent.
    results::CampaignLimits updated_limits(results::CampaignLimits old, const results::CampaignLimits& given,
                                           std::optional<std::size_t> only) const;

private:
    struct PartState {
        std::optional<results::Search> search;
        results::Tally tally;
    };

    bool has_ended_by(std::size_t position, results::StopReason stop_reason) const;

    const results::Reader& m_reader;
    const results::Campaign& m_campaign;
    std::vector<PartState> m_parts;
};

} // namespace lamarck::search
