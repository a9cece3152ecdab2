#pragma once

#include "evaluator/problem/resolved_problem.hpp"
#include "results/records.hpp"

/// Searches in which the caller measures: `ask-tell`, and the library's.
namespace lamarck::search {

/// Without stages, and on an unknown platform unless the problem names one.
evaluator::ResolvedProblem resolve_for_caller(problems::Problem problem);

/// Reads the `status`, `metrics`, `message` and `repairs` of an answer, and judges it. Throws InputError.
problems::Outcome reported_outcome(const support::JsonField& answer, const problems::Problem& problem,
                                   const problems::Configuration& asked, const results::Plan& plan);

} // namespace lamarck::search
