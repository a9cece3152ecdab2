#include "search/batch/batch_job.hpp"

#include "evaluator/cluster/allocation.hpp"
#include "evaluator/process/launch.hpp"
#include "results/reader.hpp"
#include "search/batch/chain.hpp"
#include "support/clock.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <limits>

#include <fmt/core.h>
#include <sys/wait.h>

namespace lamarck::search::batch {
namespace fs = std::filesystem;
namespace {

constexpr double k_margin_share = 0.05;
constexpr double k_least_margin = 15;
constexpr double k_most_margin = 120;

/// An operator can change the limit of a running job.
constexpr double k_seconds_between_queries = 600;
constexpr double k_seconds_after_failed_query = 10;
constexpr double k_child_interval = 0.2;

struct DatabaseState {
    std::size_t searches = 0;
    std::size_t trials = 0;
    std::size_t completed = 0;
    bool has_crashed = false; ///< The latest search has no stored stop reason.
};

DatabaseState read_state(const fs::path& database)
{
    DatabaseState state;
    try {
        const results::Snapshot snapshot(database);
        for (const results::Search& search : snapshot.reader().searches()) {
            state.has_crashed = state.searches++ == 0 ? !search.stop_reason : state.has_crashed;
            state.trials += results::total_of(snapshot.reader().tally(search.key));
            state.completed += search.stop_reason && results::is_complete(*search.stop_reason) ? 1 : 0;
        }
    } catch (const support::InputError&) {
        // The database does not exist yet, or the child will report what is wrong with it.
        return {};
    }
    return state;
}

/// Asks squeue for the time left. Slurm's own warning signal can come a minute early, and its lead time cannot depend
/// on a time limit that is unknown at submission.
class JobClock {
public:
    JobClock(std::string job, std::optional<double> margin) : m_job(std::move(job)), m_margin(margin) {}

    bool is_up()
    {
        if (m_clock.seconds() >= std::min(m_next_query, m_deadline)) {
            query();
        }
        return m_clock.seconds() >= m_deadline;
    }

private:
    void query()
    {
        const auto answer = evaluator::run_slurm({"squeue", "--noheader", "--jobs=" + m_job, "--format=%L"});
        m_next_query =
            m_clock.seconds() + (answer.succeeded() ? k_seconds_between_queries : k_seconds_after_failed_query);
        if (const auto left = parse_slurm_time(answer.out)) {
            m_margin = m_margin.value_or(std::clamp(k_margin_share * *left, k_least_margin, k_most_margin));
            m_deadline = m_clock.seconds() + *left - *m_margin;
        } else if (support::contains(answer.out, "UNLIMITED")) {
            m_deadline = std::numeric_limits<double>::max();
        }
    }

    std::string m_job;
    std::optional<double> m_margin;
    support::Stopwatch m_clock;
    double m_next_query = 0;
    double m_deadline = std::numeric_limits<double>::max();
};

struct ChildExit {
    int status = 0;
    bool was_timed_out = false;
};

ChildExit run_child(std::vector<std::string> arguments, JobClock clock, SearchContext context)
{
    constexpr int k_signalled = 128;
    arguments.insert(arguments.begin(), "lamarck");
    const evaluator::Launched child = evaluator::launch({fs::read_symlink("/proc/self/exe"),
                                                         std::move(arguments),
                                                         evaluator::current_environment(),
                                                         ".",
                                                         {0, 1, 2},
                                                         true});
    if (child.error != 0) {
        throw support::Failure("cannot start the search: " + support::error_text(child.error));
    }
    int status = 0;
    while (::waitpid(child.pid, &status, WNOHANG) == 0) {
        const bool is_interrupted =
            support::wait_readable(std::array{context.interrupt.descriptor()}, k_child_interval).has_value();
        if (is_interrupted || clock.is_up()) {
            if (!is_interrupted) {
                context.listener.on_note("The job's time limit is near, so the search stops here.");
            }
            ::kill(child.pid, SIGTERM);
            ::waitpid(child.pid, &status, 0);
            break;
        }
    }
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : k_signalled + WTERMSIG(status);
    return {code, code == k_signalled + SIGTERM && clock.is_up()};
}

/// If no job follows although the search is unfinished, tells the user why.
bool needs_follow_up(const ChildExit& end, const DatabaseState& before, const DatabaseState& after, Listener& listener)
{
    if (!end.was_timed_out && (end.status == 0 || !after.has_crashed)) {
        return false;
    }
    if (after.trials <= before.trials && after.completed <= before.completed) {
        listener.on_note(fmt::format(
            "No job follows, since this one has finished no trial. {}, and go on with `lamarck "
            "submit --resume`.",
            end.was_timed_out ? "Give a --job-time that, less the margin, holds an evaluation and the whole "
                                "confirmation"
                              : "Fix the cause"));
        return false;
    }
    return true;
}

bool is_current_job(const fs::path& database, const std::string& job)
{
    const auto current = read_current_job(database);
    return current && current->job == job;
}

void submit_follow_up(const BatchJob& batch_job, const std::string& job, Listener& listener)
{
    // If this job is cancelled just before it ends, the dependency cancels the next one too.
    const std::string next = call_sbatch(
        batch_job.script, {"--dependency=afterok:" + job, "--kill-on-invalid-dep=yes", "--begin=now"}, true);
    write_current_job(batch_job.request.database, {next});
    listener.on_note(fmt::format("Job {} follows, and goes on with the search.", next));
}

} // namespace

int run_batch_job(const BatchJob& batch_job, SearchContext context)
{
    const fs::path& database = batch_job.request.database;
    const auto job = evaluator::slurm_job();
    if (!job || batch_job.script.empty()) {
        throw support::InputError(
            "this needs a Slurm job and its --script; give the script to sbatch, or use `lamarck submit`");
    }
    if (batch_job.is_follow_up && !is_current_job(database, *job)) {
        context.listener.on_note("The search was stopped while this job waited.");
        return 0;
    }
    require_no_other_job(database, *job);
    const DatabaseState before = read_state(database);
    const auto current = read_current_job(database);
    const std::size_t at_first_start =
        current && current->job == *job ? current->searches_before.value_or(before.searches) : before.searches;
    write_current_job(database, {*job, at_first_start});
    const bool resumes = batch_job.is_follow_up || before.searches > at_first_start;
    const ChildExit end =
        run_child(resumes ? std::vector<std::string>{"resume", "--db=" + database.native()} : batch_job.request.command,
                  {*job, batch_job.request.margin}, context);
    // Keep the job file: Slurm may have preempted this job, and will then start it again.
    if (context.interrupt.is_raised() || !is_current_job(database, *job)) {
        return end.status;
    }
    if (needs_follow_up(end, before, read_state(database), context.listener)) {
        submit_follow_up(batch_job, *job, context.listener);
        return 0;
    }
    remove_current_job(database);
    return end.was_timed_out ? 1 : end.status;
}

} // namespace lamarck::search::batch
