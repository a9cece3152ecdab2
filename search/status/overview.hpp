#pragma once

#include "results/campaigns.hpp"

namespace lamarck::search {

/// One search of a database, as `status` shows it.
struct SearchOverview {
    results::Search search;
    results::Revision revision;
    results::Tally tally;
    std::optional<double> best;         ///< The objective's value.
    std::optional<std::string> process; ///< Who is running it.
    std::vector<std::string> changes;   ///< Why its results are not current.
    bool is_writers = false;            ///< The database is being written, and this search ran last.

    /// `running`, the name of its ending, or `interrupted` for one that had no chance to store an ending.
    std::string state() const;
    support::Json json() const;
};

/// In the order in which they were started.
std::vector<SearchOverview> overview(const results::Reader& reader);

/// Without `changes`, for which inputs are read and compilers asked.
std::vector<SearchOverview> brief_overview(const results::Reader& reader);

/// One `lamarck tune`, as `status` shows it.
struct CampaignOverview {
    results::Campaign campaign;
    bool is_running = false;

    /// It has not come to its end, so that a plain `resume` has work to do, unless it is running.
    bool is_unfinished() const;
    /// `running`, `interrupted` or `complete`.
    std::string state() const;
    support::Json json() const;
};

/// Oldest first. `searches` is the overview from the same reader.
std::vector<CampaignOverview> campaign_overview(const results::Reader& reader,
                                                const std::vector<SearchOverview>& searches);

} // namespace lamarck::search
