#pragma once

#include "evaluator/process/command.hpp"
#include "evaluator/process/environment.hpp"

#include <optional>
#include <span>

/// What Slurm says about the job that this process is in, and what its commands read from the environment.
namespace lamarck::evaluator {

struct Node {
    std::string name;
    std::size_t cpus = 1; ///< Those allocated to the job.
    std::size_t gpus = 0; ///< Likewise.
};

/// Nothing outside an allocation.
std::optional<std::string> slurm_job();

/// The job's nodes. Throws Failure.
std::vector<Node> allocated_nodes();

/// Whether this process runs on that node.
bool is_own_node(const Node& node);

/// From SLURM_JOB_CPUS_PER_NODE, which looks like `72(x2),36`. It ends where the text stops making sense.
std::vector<std::size_t> parse_cpu_counts(std::string_view text);

/// Whether steps can share a node's memory and GPUs, as they can from Slurm 22.05 on. Throws Failure.
bool can_steps_overlap();

/// Runs one of Slurm's commands, without the variables that would filter its jobs. Throws Failure if it is not
/// installed.
ProcessResult run_slurm(const std::vector<std::string>& arguments,
                        const Environment& environment = current_environment());

/// The standard output of run_slurm(), trimmed. Throws Failure, with the command's own words, if it fails.
std::string ask_slurm(const std::vector<std::string>& arguments,
                      const Environment& environment = current_environment());

/// Without the variables by which srun would give a step only a part of a node, or tamper with its streams.
Environment without_step_options(Environment environment);

/// Leaves one of `shares` equal sets of the step's GPUs visible. Throws InputError if there are some, but too few.
void keep_share_of_gpus(std::size_t share, std::size_t shares, Environment& environment);

/// Makes mpirun, and the srun that write_srun_wrapper() writes, see these nodes as the whole allocation.
void confine_to(std::span<const Node> nodes, Environment& environment);

/// Writes `folder`/srun. Left alone, a stage's own srun would choose among all nodes of the job, and no variable of
/// Slurm's can prevent that. Throws Failure.
void write_srun_wrapper(const std::string& folder);

} // namespace lamarck::evaluator
