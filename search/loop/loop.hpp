#pragma once

#include "evaluator/problem/resolved_problem.hpp"
#include "search/executors/executor.hpp"
#include "search/study/study.hpp"

namespace lamarck::search {

/// The one search loop: live runs, replayed tables and `ask-tell` differ only in their executor. It searches, reduces
/// and confirms the winner where that is due, and closes the study. After an exception, what was stored can be resumed.
results::StopReason run_study(Study& study, Executor& executor, const evaluator::ResolvedProblem& resolved,
                              SearchContext context);

} // namespace lamarck::search
