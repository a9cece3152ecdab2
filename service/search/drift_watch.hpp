#pragma once

#include "analysis/drift.hpp"
#include "results/reader.hpp"
#include "service/search/progress.hpp"

namespace lamarck::service {

/// From every run of the baseline's trial so far; on a cluster, from those of the node that has had most.
std::optional<analysis::Drift> baseline_drift(const results::Reader& reader, const problems::Problem& problem,
                                              results::TrialKey baseline);

/// "The machine has drifted: ...".
std::string describe(const analysis::Drift& drift);

/// Has the baseline measured again now and then: after every ten trials, and later after every tenth more.
class DriftWatch {
public:
    /// The problem must have a baseline. All arguments must outlive the watch.
    DriftWatch(const results::Reader& reader, const results::Search& search, const problems::Problem& problem,
               Listener& listener);

    /// The baseline's trial if it is to be measured now.
    std::optional<results::TrialKey> take_due();

    /// Tells the listener when a drift appears.
    void count(const Receipt& receipt);

private:
    const results::Reader& m_reader;
    const problems::Problem& m_problem;
    Listener& m_listener;
    std::optional<results::TrialKey> m_baseline;
    std::size_t m_trials = 0;
    std::size_t m_trials_at_check = 0;
    bool m_is_drifted = false;
};

} // namespace lamarck::service
