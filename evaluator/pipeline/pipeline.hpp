#pragma once

#include "evaluator/evaluator.hpp"
#include "evaluator/stages/runner.hpp"

namespace lamarck::evaluator {

/// Evaluates by a problem's own `stages`.
class Pipeline : public Evaluator {
public:
    explicit Pipeline(EvaluatorContext& context) : m_context(context), m_runner(context) {}

    std::vector<StagePlan> plan(const Request& request) const override;
    problems::Outcome evaluate(const Request& request) override;

private:
    EvaluatorContext& m_context;
    StageRunner m_runner;
};

} // namespace lamarck::evaluator
