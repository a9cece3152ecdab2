#pragma once

#include "evaluator/cache/builder.hpp"
#include "evaluator/measuring/measurement.hpp"

namespace lamarck::evaluator {

/// One configuration on its way through the stages. Its functions throw like Evaluator::evaluate.
class Evaluation {
public:
    /// Both must outlive it.
    Evaluation(StageRunner& runner, const Request& request);

    /// Calls `steps`, which runs stages before the last and gives false if that failed the outcome. Whenever the folder
    /// must be made anew, all that this was given is called again, so it must outlive the evaluation.
    bool build(std::function<bool()> steps);

    /// Runs a stage before the last, and accepts it as StageRunner does. If it runs the program, its output is
    /// compared. If it has patterns to keep, all else that it did in the folder is undone. Throws like Builder::take.
    bool run_earlier(const StagePlan& plan, bool is_traced, problems::Metrics& metrics);

    /// Sets the outcome's identity to the digest of `key`, which must cover all that determines its measurements. If
    /// that identity is known and the request is no repeat, marks the outcome as a duplicate and returns false.
    bool claim(const std::string& key);

    /// Runs the measured stage as the request's RunPlan says.
    void measure(const StagePlan& plan, const Inspector& inspect = {});

    /// The same, unless another configuration has had that run with the same files and the same goal_inputs().
    void measure_unless_known(const StagePlan& plan);

    /// A key for what the goal reads beside the runs: options, and the metrics of the stages so far.
    std::string goal_inputs() const;

    /// With the record of what the stages have used.
    problems::Outcome finish();

    problems::Outcome& outcome() { return m_outcome; }
    Observer& observer() { return m_observer; }
    Builder& builder() { return m_builder; }

private:
    bool take_steps(std::size_t first);
    bool build_again();
    Measurement start_measurement(const StagePlan& plan, const Inspector& inspect);
    /// Waits for the search's first traced run. Returns a held lock if this evaluation is to do that run.
    std::unique_lock<std::mutex> await_first_observation(const StagePlan& plan) const;
    void await_turn(const StagePlan& plan);
    bool needs_observed_run();
    void observe(const StagePlan& plan, Measurement& measurement);

    StageRunner& m_runner;
    const EvaluatorContext& m_context;
    const Request& m_request;
    problems::Outcome m_outcome;
    Observer m_observer;
    OutputCheck m_outputs;
    Builder m_builder;
    std::vector<std::function<bool()>> m_steps;
    std::optional<ExclusiveRunLock::Guard> m_building;
    std::optional<ExclusiveRunLock::Guard> m_measuring;
};

} // namespace lamarck::evaluator
