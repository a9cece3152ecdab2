#pragma once

#include "search/context.hpp"
#include "search/study/ledger.hpp"

namespace lamarck::search {

/// Keeps the figures of the progress line, which take in earlier searches of the same revision.
class ProgressTracker {
public:
    /// All arguments must outlive the tracker.
    ProgressTracker(const results::Reader& reader, const results::Search& search, const problems::Problem& problem,
                    const Ledger& ledger);

    /// True if this result has made its trial the best.
    bool count(const StoredResult& stored);

    Progress progress() const;

private:
    const results::Reader& m_reader;
    const results::Search& m_search;
    const problems::Problem& m_problem;
    const Ledger& m_ledger;
    std::optional<std::size_t> m_total; ///< The trials that the search will have at most.
    std::size_t m_trials = 0;
    std::size_t m_failures = 0;
    std::optional<results::TrialKey> m_winner;
    std::optional<double> m_winner_cost;
    std::optional<double> m_earlier_cost;
    std::optional<double> m_baseline_cost;
};

} // namespace lamarck::search
