#pragma once

#include "evaluator/exclusive_run_lock.hpp"
#include "evaluator/observation/stage_facts.hpp"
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
    std::vector<support::Digest> dependency_digests; ///< One for each stage; needed with a cache.
    mutable ExclusiveRunLock run_lock;

    /// Held by an evaluation through all of its builds, and alone through all of its timed runs. With `run_lock` alone,
    /// one job's build would start between another's stages or runs, and the two would take turns at being idle.
    mutable ExclusiveRunLock phase_lock;
    std::size_t timed_runs = 1;                         ///< How many run side by side, if a node is split into shares.
    problems::AnomalyCounter count_anomalies = nullptr; ///< Needed where a metric counts them.
    std::filesystem::path search_folder{};              ///< What lamarck keeps there is no input of a stage.
    bool has_waiting_input = false;                     ///< Unread bytes wait on our standard input.
    mutable SharedStageFacts facts{};
    mutable UnreadFiles unread_files{};
    mutable std::mutex first_observation; ///< Held during the first traced run.

    std::string dependency_digest(std::size_t stage) const
    {
        return dependency_digests.empty() ? "" : dependency_digests[stage].hex();
    }
};

} // namespace lamarck::evaluator
