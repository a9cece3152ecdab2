#pragma once

#include "evaluator/exclusive_run_lock.hpp"
#include "evaluator/observation/stage_memory.hpp"
#include "evaluator/observation/unread_files.hpp"
#include "problems/problem.hpp"
#include "support/flag.hpp"

#include <cstddef>

namespace lamarck::evaluator {

class BuildCache;

/// What the evaluators of one search share. It must outlive them.
struct EvaluatorContext {
    const problems::Problem& problem;
    const problems::Procedure& procedure;
    const support::Flag& cancel; ///< Raising it ends every running stage.
    std::size_t jobs = 1;
    problems::KnownOutcomes* known = nullptr;
    BuildCache* cache = nullptr;
    std::vector<support::Digest> surroundings; ///< From stage_surroundings; needed with a cache.
    mutable ExclusiveRunLock run_lock;
    std::size_t timed_runs = 1;                         ///< Side by side on this machine, where the user shares a node.
    problems::AnomalyCounter count_anomalies = nullptr; ///< Needed where a metric counts them.
    std::filesystem::path search_folder{};              ///< What lamarck keeps there is no input of a stage.
    bool has_waiting_input = false;                     ///< On our own standard input.
    mutable StageMemory memory{};
    mutable UnreadFiles unread_files{};
    mutable std::mutex first_observation; ///< Held by the evaluation that makes it.

    std::string surroundings_of(std::size_t stage) const
    {
        return surroundings.empty() ? "" : surroundings[stage].hex();
    }
};

} // namespace lamarck::evaluator
