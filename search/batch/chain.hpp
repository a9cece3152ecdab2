#pragma once

#include "search/batch/script.hpp"

/// A chain of batch jobs that work on one database. The file `DATABASE-job` names the job whose turn it is, and the
/// chain ends when that file goes.
namespace lamarck::search::batch {

struct Link {
    std::string job;
    /// What the database held when the job first started. More searches than that mean it was requeued.
    std::optional<std::size_t> searches_before;
};

std::optional<Link> read_link(const std::filesystem::path& database);
void write_link(const std::filesystem::path& database, const Link& link);
void remove_link(const std::filesystem::path& database);

struct LiveJob {
    std::string job;
    std::string state; ///< `pending`, `running` and so on.
};

/// The chain's job. Nothing if there is none, or Slurm cannot be asked from here.
std::optional<LiveJob> find_live_job(const std::filesystem::path& database);

/// Throws Failure if a job other than `own` is waiting or running for this database, and InputError if
/// another file has the link's name.
void require_no_other_job(const std::filesystem::path& database, const std::string& own = "");

/// Calls sbatch with these arguments, and gives the job's number. Throws Failure with sbatch's words.
std::string call_sbatch(std::vector<std::string> arguments);

struct Submission {
    std::string job;
    std::filesystem::path script;
};

std::filesystem::path script_file(const std::filesystem::path& database);

/// The script that `submit` wrote for this database, with the user's edits; empty if there is none.
std::string earlier_script(const std::filesystem::path& database);

/// The command that continues what the database holds, as it was begun: in batch jobs, or not.
std::string resume_command(const std::filesystem::path& database);

/// The script that would run this program in the current folder.
std::string script_here(const Request& request);

/// Writes the script beside the database, and submits it. Throws InputError if sbatch refuses it, and Failure.
Submission submit(const Request& request);

/// Lets no further job follow, and cancels one that has not begun to search. One that has is left to whoever stops
/// the search. Gives the number of a cancelled job. Throws Failure if Slurm cannot be asked.
std::optional<std::string> end_chain(const std::filesystem::path& database);

} // namespace lamarck::search::batch
