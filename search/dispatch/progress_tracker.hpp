#pragma once

#include "search/context.hpp"
#include "search/study/study.hpp"

namespace lamarck::search {

/// Keeps the figures of the progress line, which take in earlier searches of the same revision.
class ProgressTracker {
public:
    /// All arguments must outlive the tracker.
    ProgressTracker(const Study& study, const problems::Problem& problem);

    /// True if this result has made its trial the best.
    bool count(const StoredResult& stored);

    Progress progress() const;

private:
    const problems::Problem& m_problem;
    const Study& m_study;
    std::optional<std::size_t> m_total; ///< The trials that the search will have at most.
    std::size_t m_trials = 0;
    std::size_t m_failures = 0;
    std::optional<double> m_earlier_cost;
    std::optional<double> m_baseline_cost;
};

} // namespace lamarck::search
