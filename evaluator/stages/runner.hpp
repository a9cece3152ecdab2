#pragma once

#include "evaluator/context.hpp"
#include "evaluator/evaluator.hpp"
#include "evaluator/plan/plan.hpp"
#include "evaluator/process/environment.hpp"
#include "evaluator/process/supervisor.hpp"

#include <filesystem>
#include <functional>

namespace lamarck::evaluator {

/// Runs stages one at a time, and turns whatever goes wrong in them into an outcome.
class StageRunner {
public:
    explicit StageRunner(EvaluatorContext& context);

    /// Writes the plan's files into the evaluation's `folder`, waits for its turn, runs it, and leaves its output in
    /// NAME.stdout and NAME.stderr, without the values of secret variables. Throws Cancelled, Failure if the folder
    /// cannot be written, and InputError if it reads an input that was given to lamarck.
    ProcessResult run(const StagePlan& plan, const std::filesystem::path& folder, problems::Outcome& outcome,
                      bool is_traced = false);

    /// Adds the stage's metrics to `sample`. If it did not end well, wrote too little or lacks a metric, fails the
    /// outcome instead and returns false. Throws SeveralValues.
    bool accept(const StagePlan& plan, const ProcessResult& result, const std::filesystem::path& folder,
                problems::Outcome& outcome, problems::Metrics& sample) const;

    /// run() and accept().
    bool complete(const StagePlan& plan, const std::filesystem::path& folder, problems::Outcome& outcome,
                  problems::Metrics& sample);

    const EvaluatorContext& context() const { return m_context; }

private:
    ProcessResult run_locked(const StagePlan& plan, const Command& command, const std::filesystem::path& folder);
    std::uint64_t memory_limit(const problems::Stage& stage) const;
    void fail_by_end(const StagePlan& plan, const ProcessResult& result, problems::Outcome& outcome) const;
    bool is_measured(const problems::Stage& stage) const;

    EvaluatorContext& m_context;
    Supervisor m_supervisor;
    Environment m_environment = stage_environment();
    Environment m_literal_variables; ///< What the problem file spells out, which may be secret too.
};

/// Names the stage and keeps the end of its output in a failed outcome.
void record_failed_stage(const problems::Stage& stage, const ProcessResult& result, problems::Outcome& outcome);

} // namespace lamarck::evaluator
