#pragma once

#include "search/batch/script.hpp"

/// A chain of batch jobs that work on one database. The job file, `DATABASE-job`, names the current job. Removing it
/// ends the chain.
namespace lamarck::search::batch {

struct CurrentJob {
    std::string job;
    /// The number of searches when the job first started. If there are more now, the job was requeued.
    std::optional<std::size_t> searches_before;
};

std::optional<CurrentJob> read_current_job(const std::filesystem::path& database);
void write_current_job(const std::filesystem::path& database, const CurrentJob& current);
void remove_current_job(const std::filesystem::path& database);

struct LiveJob {
    std::string job;
    std::string state; ///< `pending`, `running` and so on.
};

/// The chain's job. Nothing if there is none, or Slurm cannot be asked from here.
std::optional<LiveJob> find_live_job(const std::filesystem::path& database);

/// Throws Failure if a job other than `own` is waiting or running for this database, and InputError if an unrelated
/// file has the job file's name.
void require_no_other_job(const std::filesystem::path& database, const std::string& own = "");

/// Calls sbatch with these arguments and returns the job's number. Throws Failure with sbatch's message.
std::string call_sbatch(const std::filesystem::path& script, std::vector<std::string> options, bool is_follow_up);

struct Submission {
    std::string job;
    std::filesystem::path script;
};

std::filesystem::path script_file(const std::filesystem::path& database);

/// The script that `submit` wrote for this database, with the user's edits; empty if there is none.
std::string earlier_script(const std::filesystem::path& database);

/// The command that resumes this database's search: in batch jobs if it was started with `submit`.
std::string resume_command(const std::filesystem::path& database);

/// The script that would run this program in the current folder.
std::string script_here(const Request& request);

/// Writes the script beside the database, and submits it. Throws InputError if sbatch refuses it, and Failure.
Submission submit(const Request& request);

/// Prevents further jobs, and cancels the current one unless it is already searching; the caller stops that search.
/// Returns the number of the cancelled job. Throws Failure if Slurm cannot be asked.
std::optional<std::string> end_chain(const std::filesystem::path& database);

} // namespace lamarck::search::batch
