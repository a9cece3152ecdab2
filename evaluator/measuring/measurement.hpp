#pragma once

#include "evaluator/measuring/folder_reset.hpp"
#include "evaluator/outputs/output_check.hpp"
#include "evaluator/stages/observer.hpp"

namespace lamarck::evaluator {

/// Looks at a run of the measured stage that ended well. It may add to the sample, or fail the outcome.
using Inspector = std::function<void(const ProcessResult&, problems::Metrics&, problems::Outcome&)>;

/// The runs of the measured stage in one evaluation. Each starts from the folder as the build left it. Each, including
/// warm-ups, is validated against the problem's goal and compared with the baseline's output.
class Measurement {
public:
    /// What it refers to must outlive the measurement.
    struct Setup {
        StageRunner& runner;
        Observer& observer;
        OutputCheck& outputs;
        const Request& request;
        problems::Outcome& outcome;
        const problems::Metrics& built;    ///< Of the earlier stages. Every sample starts from them.
        std::function<bool()> build_again; ///< In an empty folder. False if that failed the outcome.
        Inspector inspect;
    };

    Measurement(Setup setup, StagePlan plan);

    /// A traced run, which must come first. It is no sample unless the problem's metrics do not depend on timing.
    /// Throws like find_checkpoints.
    Footprint observe();

    /// One that observe() has found and removed; empty if there is none.
    const std::string& checkpoint() const { return m_checkpoint; }

    /// Does the runs that the RunPlan still asks for, and a traced one if they have opened an unknown file.
    void complete();

private:
    void run_timed();
    ProcessResult trace_without_sample();
    bool run_once(bool is_traced, bool is_warmup = false);
    void settle_observed_run();
    bool prepare_folder();
    void discard_first();
    void note_cut();

    Setup m_setup;
    const EvaluatorContext& m_context;
    const RunPlan& m_run_plan;
    problems::Outcome& m_outcome;
    StagePlan m_plan;
    problems::Assignment m_options;
    std::optional<FolderReset> m_reset;
    std::vector<double> m_seconds; ///< The wall time of each sample.
    std::set<std::string> m_possible_checkpoints;
    std::string m_checkpoint;
    int m_runs = 0;
    double m_delay = 0; ///< Seconds that the tracer added to the last run.
};

} // namespace lamarck::evaluator
