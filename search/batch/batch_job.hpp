#pragma once

#include "search/batch/script.hpp"
#include "search/context.hpp"

namespace lamarck::search::batch {

/// One job of a chain.
struct BatchJob {
    Request request; ///< Without sbatch's options, which are in the script.
    std::filesystem::path script;
    bool is_follow_up = false;
};

/// Runs the request's command as a child process, or `resume` if an earlier job has started the search. Returns the
/// job's exit status. It submits a follow-up job if it had to stop the child before the time limit, or if the child
/// crashed. No job follows one that made no progress, was cancelled or was told to stop.
/// Throws InputError outside a Slurm job, and Failure.
int run_batch_job(const BatchJob& batch_job, SearchContext context);

} // namespace lamarck::search::batch
