#pragma once

#include "evaluator/context.hpp"
#include "evaluator/plan/plan.hpp"
#include "evaluator/run_plan.hpp"
#include "problems/outcome.hpp"

#include <filesystem>
#include <memory>
#include <set>
#include <vector>

namespace lamarck::evaluator {

struct Request {
    problems::Configuration configuration;
    std::filesystem::path folder; ///< Absolute, empty, and this evaluation's alone.
    bool is_repeat = false;       ///< Wanted although its outcome is known.
    RunPlan run_plan{};
    std::string node;                 ///< Where on a cluster it should run; empty for anywhere.
    std::set<std::string> slow_nodes; ///< It runs there only if no other node is left.
};

/// A configuration in, an outcome out. Each thread has its own evaluator.
class Evaluator {
public:
    virtual ~Evaluator() = default;

    /// What evaluate() would write and run, without doing so.
    virtual std::vector<StagePlan> plan(const Request& request) const = 0;

    /// Looks for faults of the problem that would otherwise show only late in a search. Throws like evaluate().
    virtual void preflight(const Request& /*request*/) {}

    /// Throws Cancelled when interrupted, InputError where the problem itself is at fault, and Failure where the
    /// machine is. Whatever the configuration does wrong is in the outcome.
    virtual problems::Outcome evaluate(const Request& request) = 0;
};

/// The context's procedure must have stages.
std::unique_ptr<Evaluator> make_evaluator(EvaluatorContext& context);

} // namespace lamarck::evaluator
