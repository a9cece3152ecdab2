#pragma once

#include "evaluator/evaluator.hpp"
#include "evaluator/stages/runner.hpp"

namespace lamarck::evaluator {

/// Evaluates by a problem's own `stages`.
class Pipeline : public Evaluator {
public:
    explicit Pipeline(Workshop& workshop) : m_workshop(workshop), m_runner(workshop) {}

    std::vector<StagePlan> plan(const Request& request) const override;
    problems::Outcome evaluate(const Request& request) override;

private:
    Workshop& m_workshop;
    StageRunner m_runner;
};

} // namespace lamarck::evaluator
