#pragma once

#include "evaluator/evaluator.hpp"
#include "evaluator/outputs/reference.hpp"
#include "evaluator/process/command.hpp"

namespace lamarck::evaluator {

/// Compares the runs of one evaluation with the reference in its RunPlan. Runs of the baseline update the reference
/// instead, and the outcome then carries the new one.
class OutputCheck {
public:
    /// All arguments must outlive it.
    OutputCheck(const EvaluatorContext& context, const Request& request, problems::Outcome& outcome);

    /// False if nothing of the stage is compared.
    bool covers(const problems::Stage& stage) const;

    /// The stage's plan with pauses added, if the RunPlan asks for them.
    StagePlan adapted(StagePlan plan, bool is_further_run = false) const;

    /// For a run that ended well, and has made or changed these names in the folder. A difference fails the outcome.
    void check(const StagePlan& plan, const ProcessResult& result, const std::vector<std::filesystem::path>& written);

private:
    std::map<std::string, std::string> given_to(const StagePlan& plan) const;

    const EvaluatorContext& m_context;
    const Request& m_request;
    problems::Outcome& m_outcome;
    bool m_is_baseline;
    OutputReference m_reference;
};

} // namespace lamarck::evaluator
