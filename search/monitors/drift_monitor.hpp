#pragma once

#include "analysis/drift.hpp"
#include "analysis/machine_speed.hpp"
#include "results/writer.hpp"
#include "search/context.hpp"

#include <deque>

namespace lamarck::search {

/// From every run of the baseline's trial so far; on a cluster, from those of the node that has had most.
std::optional<analysis::Drift> baseline_drift(const results::Reader& reader, const problems::Problem& problem,
                                              results::TrialKey baseline);

/// "The machine has drifted: ...".
std::string describe(const analysis::Drift& drift);

struct DriftMonitorOptions {
    std::size_t trials_between_checks = 10; ///< Also the divisor by which the gaps grow.
    std::size_t fewest_unchecked = 3;       ///< Trials that are worth a check at an end of a search.
    std::size_t runs_in_doubt = 3;          ///< Of a check whose first run is off.
    std::size_t remeasurements = 20;        ///< At most, plus a quarter of the trials, so that a search gets on.
};

/// Has the baseline measured again now and then: after every ten trials, later after every tenth more, and at both ends
/// of a search. Where that shows another speed, it stores each trial's corrected cost. The trials around a sudden
/// change are measured again.
class DriftMonitor {
public:
    struct Run {
        KnownTrial trial;
        results::Purpose purpose;
    };

    /// The problem must have a baseline. All arguments must outlive the monitor. Unless it `corrects`, as on several
    /// nodes, it only reports.
    DriftMonitor(results::Writer& writer, const results::Search& search, const problems::Problem& problem,
                 Listener& listener, bool corrects);

    /// What is to be measured now.
    std::optional<Run> take_due();

    /// Makes a check due if trials have run since the last.
    void finish();

    /// No new trial should start, since the speed is in doubt.
    bool is_settling() const { return m_needs_repeat || !m_again.empty() || m_has_stepped; }

    /// True once after a sudden change, when all is measured again. What has learnt from the costs must then learn
    /// anew.
    bool take_step();

    /// What a cost that is measured now is to be multiplied with.
    double correction() const { return m_correction; }

    /// Tells the listener when a drift appears. `noise` is the relative spread of runs.
    void count(const StoredResult& stored, double noise);

private:
    std::vector<analysis::MachineSpeed::Check> stored_checks() const;
    void judge_check(double noise);
    void correct_trials(const analysis::MachineSpeed& speed);
    void report();

    results::Writer& m_writer;
    const results::Search& m_search;
    DriftMonitorOptions m_options;
    const problems::Problem& m_problem;
    Listener& m_listener;
    bool m_corrects;
    std::optional<results::TrialKey> m_baseline;
    std::size_t m_trials = 0;
    std::size_t m_trials_at_check = 0;
    std::size_t m_running = 0;
    std::size_t m_runs_of_check = 0;
    bool m_is_due = false;
    bool m_needs_repeat = false; ///< One run that is off may be an outlier.
    bool m_has_stepped = false;
    std::vector<KnownTrial> m_unchecked; ///< The trials since the last check.
    std::deque<KnownTrial> m_again;
    std::size_t m_measured_again = 0;
    double m_correction = 1;
    bool m_has_corrected = false;
    bool m_is_drifted = false;
};

} // namespace lamarck::search
