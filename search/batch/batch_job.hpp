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

/// Runs the request's command, or `resume` where an earlier job has begun, as a child process, and gives the job's exit
/// status. Before the time limit it stops the child and submits a follow-up job, as it also does after the child has
/// broken down. None follows a job that has made no progress, or that was cancelled or told to stop.
/// Throws InputError outside a Slurm job, and Failure.
int run_batch_job(const BatchJob& batch_job, SearchContext context);

} // namespace lamarck::search::batch
