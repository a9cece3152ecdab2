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

struct Stock {
    std::size_t searches = 0;
    std::size_t trials = 0;
    std::size_t completed = 0;
    bool was_broken_off = false; ///< The latest search had no chance to store why it ended.
};

Stock take_stock(const fs::path& database)
{
    Stock stock;
    try {
        const results::Snapshot snapshot(database);
        for (const results::Search& search : snapshot.reader().searches()) {
            stock.was_broken_off = stock.searches++ == 0 ? !search.stop_reason : stock.was_broken_off;
            stock.trials += results::total_of(snapshot.reader().tally(search.key));
            stock.completed += search.stop_reason && results::is_complete(*search.stop_reason) ? 1 : 0;
        }
    } catch (const support::InputError&) {
        // There is none yet, or the child says what is wrong with it.
        return {};
    }
    return stock;
}

/// Slurm's own warning signal may come a minute early, and cannot be in proportion to a limit that we do not know.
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

struct ChildEnd {
    int status = 0;
    bool was_timed_out = false;
};

ChildEnd run_child(std::vector<std::string> arguments, JobClock clock, SearchContext context)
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

/// Says why where a user might expect one.
bool deserves_follow_up(const ChildEnd& end, const Stock& before, const Stock& after, Listener& listener)
{
    if (!end.was_timed_out && (end.status == 0 || !after.was_broken_off)) {
        return false;
    }
    if (after.trials <= before.trials && after.completed <= before.completed) {
        listener.on_note(fmt::format(
            "No job follows, since this one has finished no trial. {}, and go on with `lamarck "
            "submit --resume`.",
            end.was_timed_out ? "Give a --job-time that, less the margin, holds an evaluation and the whole "
                                "confirmation"
                              : "Mend the cause"));
        return false;
    }
    return true;
}

bool holds_link(const fs::path& database, const std::string& job)
{
    const auto link = read_link(database);
    return link && link->job == job;
}

void hand_over(const BatchJob& batch_job, const std::string& job, Listener& listener)
{
    // If this job is cancelled in its last moments, the dependency takes the next one with it.
    const std::string next = call_sbatch({"--dependency=afterok:" + job, "--kill-on-invalid-dep=yes", "--begin=now",
                                          fs::absolute(batch_job.script), "--follow-up"});
    write_link(batch_job.request.database, {next});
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
    if (batch_job.is_follow_up && !holds_link(database, *job)) {
        context.listener.on_note("The search was stopped while this job waited.");
        return 0;
    }
    require_no_other_job(database, *job);
    const Stock before = take_stock(database);
    const auto link = read_link(database);
    const std::size_t at_first_start =
        link && link->job == *job ? link->searches_before.value_or(before.searches) : before.searches;
    write_link(database, {*job, at_first_start});
    const bool goes_on = batch_job.is_follow_up || before.searches > at_first_start;
    const ChildEnd end =
        run_child(goes_on ? std::vector<std::string>{"resume", "--db=" + database.native()} : batch_job.request.command,
                  {*job, batch_job.request.margin}, context);
    // The link stays for a job that Slurm has preempted and will start again.
    if (context.interrupt.is_raised() || !holds_link(database, *job)) {
        return end.status;
    }
    if (deserves_follow_up(end, before, take_stock(database), context.listener)) {
        hand_over(batch_job, *job, context.listener);
        return 0;
    }
    remove_link(database);
    return end.was_timed_out ? 1 : end.status;
}

} // namespace lamarck::search::batch
