#pragma once

#include "search/campaign/shares.hpp"

namespace lamarck::search {

/// What the problems of a campaign have had, as the database has it at one moment, and what follows from that.
class CampaignUsage {
public:
    /// Reader and campaign must outlive the books. Changes to the campaign show in them.
    CampaignUsage(const results::Reader& reader, const results::Campaign& campaign);

    /// Nothing if that part has not begun.
    const std::optional<results::Search>& search(std::size_t position) const { return m_pages[position].search; }
    std::size_t trials(std::size_t position) const { return results::total_of(m_pages[position].tally); }

    /// A search that has ended by its budget counts as having used it, although reducing the winner may leave some.
    ProblemUsage account(std::size_t position) const;

    /// Of the campaign's allowance, as if that part were due.
    Share share(std::size_t position) const;
    /// Of an allowance that it has to itself.
    Share share(std::size_t position, const results::Allowance& own) const;

    /// It was ended by its share, and could use a larger one.
    bool is_hungry(std::size_t position) const;
    /// It has not begun, or has not come to its end.
    bool is_unfinished(std::size_t position) const;

    /// False if there is nothing to do with that share, or too little to pay for another confirmation.
    bool is_worth_a_turn(std::size_t position, const Share& share) const;

    /// The limits that are `given`, and those of `old` that have not ended the campaign, or its `only` part.
    /// Throws InputError for a budget that is less than what is spent.
    results::Allowance renewed(results::Allowance old, const results::Allowance& given,
                               std::optional<std::size_t> only) const;

private:
    struct Page {
        std::optional<results::Search> search;
        results::Tally tally;
    };

    bool has_ended_by(std::size_t position, results::StopReason stop_reason) const;

    const results::Reader& m_reader;
    const results::Campaign& m_campaign;
    std::vector<Page> m_pages;
};

} // namespace lamarck::search
