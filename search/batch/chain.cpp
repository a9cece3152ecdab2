#include "search/batch/chain.hpp"

#include "evaluator/cluster/allocation.hpp"
#include "results/output_guard/file_kinds.hpp"
#include "results/storage/lock.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/free_name.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <array>

#include <fmt/core.h>
#include <unistd.h>

namespace lamarck::search::batch {
namespace fs = std::filesystem;
namespace {

constexpr std::uint64_t k_most_job_file_bytes = 1000;
constexpr std::uint64_t k_most_script_bytes = 4U << 20U;

/// Prefixes of the variables that describe one job. A job submitted from inside it must not inherit them.
constexpr std::array<std::string_view, 12> k_job_variables{
    "SLURM_JOB",  "SLURM_MEM_PER_", "SLURM_NTASKS", "SLURM_NPROCS", "SLURM_CPUS_",         "SLURM_CPU_BIND",
    "SLURM_NODE", "SLURM_TASK",     "SLURM_STEP",   "SLURM_GPUS",   "SLURM_RESTART_COUNT", "SLURMD_"};

fs::path job_file(const fs::path& database)
{
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(database), ignored).native() + "-job";
}

void require_no_foreign_job_file(const fs::path& database)
{
    // Check the size twice, since a job that ends may remove the file while we read it.
    if (support::stamp_of(job_file(database)).size > 0 && !read_current_job(database) &&
        support::stamp_of(job_file(database)).size > 0) {
        throw support::InputError(fmt::format("{}: would be replaced by the number of the batch job; move it away",
                                              job_file(database).string()));
    }
}

/// A new search overwrites the earlier script, so rename that first if the user has added lines to it.
void set_edited_script_aside(const Request& request)
{
    if (request.earlier_script.empty() && has_own_commands(earlier_script(request.database))) {
        fs::rename(script_file(request.database), support::free_name(script_file(request.database)));
    }
}

/// `PENDING`, `RUNNING` and so on; nothing for a job that is over, or is not ours.
std::optional<std::string> live_state(const std::string& job)
{
    // Asking for the job itself fails once Slurm has forgotten it, which could not be told from a real failure.
    const std::string queue =
        evaluator::ask_slurm({"squeue", "--noheader", "--all", fmt::format("--user={}", ::getuid()), "--format=%i %T"});
    for (const std::string_view line : support::split_lines(queue)) {
        if (const auto words = support::split_words(line); words.size() == 2 && words[0] == job) {
            return words[1] == "COMPLETING" ? std::nullopt : std::optional(words[1]);
        }
    }
    return std::nullopt;
}

} // namespace

fs::path script_file(const fs::path& database)
{
    return database.native() + ".sbatch";
}

std::optional<CurrentJob> read_current_job(const fs::path& database)
{
    try {
        const auto words = support::split_words(support::read_file(job_file(database), k_most_job_file_bytes));
        if (words.empty() || words.size() > 2 || !support::parse_integer(words[0])) {
            return std::nullopt;
        }
        return CurrentJob{words[0], words.size() > 1 ? support::parse_integer(words[1]) : std::nullopt};
    } catch (const support::InputError&) {
        return std::nullopt;
    }
}

void write_current_job(const fs::path& database, const CurrentJob& current)
{
    support::write_atomically(job_file(database),
                              current.job +
                                  (current.searches_before ? fmt::format(" {}\n", *current.searches_before) : "\n"));
}

void remove_current_job(const fs::path& database)
{
    if (std::error_code error; !fs::remove(job_file(database), error) && error) {
        throw support::Failure(fmt::format("cannot remove {}: {}", job_file(database).string(), error.message()));
    }
}

std::optional<LiveJob> find_live_job(const fs::path& database)
{
    try {
        const auto current = read_current_job(database);
        const auto state = current ? live_state(current->job) : std::nullopt;
        return state ? std::optional(LiveJob{current->job, support::to_lower(*state)}) : std::nullopt;
    } catch (const support::Failure&) {
        return std::nullopt;
    }
}

void require_no_other_job(const fs::path& database, const std::string& own)
{
    require_no_foreign_job_file(database);
    const auto current = read_current_job(database);
    if (const auto state = current && current->job != own ? live_state(current->job) : std::nullopt) {
        throw support::Failure(fmt::format("{}: Slurm job {} is {} for this database; wait for it, end it with "
                                           "`lamarck stop`, or name another database with --db",
                                           database.string(), current->job, support::to_lower(*state)));
    }
}

std::string call_sbatch(const fs::path& script, std::vector<std::string> options, bool is_follow_up)
{
    evaluator::Environment environment = evaluator::current_environment();
    if (evaluator::slurm_job()) {
        evaluator::remove_variables(environment, k_job_variables);
    }
    const std::vector<std::string> overruling = overruling_variables(support::read_file(script, k_most_script_bytes));
    evaluator::remove_variables(environment, std::vector<std::string_view>(overruling.begin(), overruling.end()));
    options.insert(options.begin(), {"sbatch", "--parsable"});
    options.push_back(fs::absolute(script));
    options.resize(options.size() + (is_follow_up ? 1 : 0), "--follow-up");
    const std::string output = evaluator::ask_slurm(options, environment);
    // A site's filter may print first, and the cluster's name may follow the number.
    const std::string last = output.substr(output.rfind('\n') + 1);
    std::string job = last.substr(0, last.find(';'));
    if (!support::parse_integer(job)) {
        throw support::Failure(
            fmt::format("sbatch printed {} and no job number; see squeue", support::in_quotes(output)));
    }
    return job;
}

std::string earlier_script(const fs::path& database)
{
    return results::is_own_batch_script(script_file(database))
               ? support::read_file(script_file(database), k_most_script_bytes)
               : "";
}

std::string resume_command(const fs::path& database)
{
    std::error_code ignored;
    return fmt::format("lamarck {} --db {}", fs::exists(script_file(database), ignored) ? "submit --resume" : "resume",
                       support::shell_quote(database.native()));
}

std::string script_here(const Request& request)
{
    return script_for(request, fs::read_symlink("/proc/self/exe"), fs::current_path());
}

Submission submit(const Request& request)
{
    evaluator::run_slurm({"sbatch", "--version"});
    require_no_other_job(request.database);
    if (const auto holder = results::WriteLock::holder(request.database)) {
        throw support::Failure(fmt::format("{}: {} is writing it; wait for that, or end it with `lamarck stop`",
                                           request.database.string(), *holder));
    }
    set_edited_script_aside(request);
    Submission submission{.script = script_file(request.database)};
    try {
        support::write_atomically(submission.script, script_here(request));
        submission.job = call_sbatch(submission.script, {}, false);
    } catch (const support::Failure& failure) {
        throw support::InputError(
            fmt::format("{}: nothing was submitted: {}", submission.script.string(), failure.what()));
    }
    // If the job has already started, it has written the file itself, with `searches_before`.
    if (const auto current = read_current_job(request.database); !current || current->job != submission.job) {
        write_current_job(request.database, {submission.job});
    }
    return submission;
}

std::optional<std::string> end_chain(const fs::path& database)
{
    std::optional<std::string> cancelled;
    // A job that is just submitting its follow-up writes the file again.
    while (const auto current = read_current_job(database)) {
        remove_current_job(database);
        const auto state = live_state(current->job);
        if (state && (state != "RUNNING" || !results::WriteLock::holder(database))) {
            evaluator::ask_slurm({"scancel", current->job});
            cancelled = current->job;
        }
    }
    return cancelled;
}

} // namespace lamarck::search::batch
