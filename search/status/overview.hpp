#pragma once

#include "results/campaigns.hpp"

namespace lamarck::search {

/// One search of a database, as `status` shows it.
struct SearchOverview {
    results::Search search;
    results::Revision revision;
    results::Tally tally;
    std::optional<double> best;         ///< The objective's value.
    std::optional<std::string> process; ///< The process that is running it.
    std::vector<std::string> changes;   ///< Why its results are not current.
    bool is_being_written = false;      ///< The database is being written, and this search ran last.

    /// `running`, the name of its stop reason, or `interrupted` if it was killed before it could store one.
    std::string state() const;
    support::Json json() const;
};

/// In the order in which they were started.
std::vector<SearchOverview> overview(const results::Reader& reader);

/// The same without `changes`, which needs the inputs to be read and compilers to be run. `only` chooses a revision.
std::vector<SearchOverview> brief_overview(const results::Reader& reader,
                                           std::optional<results::RevisionKey> only = std::nullopt);

/// One `lamarck tune`, as `status` shows it.
struct CampaignOverview {
    results::Campaign campaign;
    bool is_running = false;

    /// Whether a problem is still due, so that `resume` has work to do unless the campaign is running.
    bool is_unfinished() const;
    /// `running`, `interrupted` or `complete`.
    std::string state() const;
    support::Json json() const;
};

/// Oldest first. `searches` is the overview from the same reader.
std::vector<CampaignOverview> campaign_overview(const results::Reader& reader,
                                                const std::vector<SearchOverview>& searches);

} // namespace lamarck::search
