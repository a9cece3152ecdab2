#include "server/runner.hpp"

#include "evaluator/process/environment.hpp"
#include "evaluator/process/launch.hpp"
#include "server/http.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <csignal>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>

namespace lamarck::server {
namespace fs = std::filesystem;
using State = QueueEntry::State;
namespace {

constexpr int k_signalled = 128;
constexpr std::size_t k_most_error_bytes = 1000;

/// The child's error message, or else why its search ended.
std::string failure_in(const fs::path& log, int status)
{
    const std::string text = end_of_log(log, 16 * k_most_error_bytes);
    const std::vector<std::string_view> lines = support::split_lines(text);
    const auto found = std::find_if(lines.rbegin(), lines.rend(), [](std::string_view line) {
        return line.starts_with("lamarck: ") || line.starts_with("The search ended");
    });
    return status > k_signalled    ? fmt::format("killed by signal {}", status - k_signalled)
           : found == lines.rend() ? fmt::format("exit status {}", status)
                                   : std::string(found->substr(0, k_most_error_bytes));
}

} // namespace

QueueRunner::~QueueRunner()
{
    if (m_child && !m_child->status) {
        ::kill(m_child->pid, SIGTERM);
        ::waitpid(m_child->pid, nullptr, 0);
    }
}

void QueueRunner::step()
{
    if (m_child) {
        poll_child();
    }
    if (const auto next = m_child ? std::nullopt : m_queue.next()) {
        begin(*next);
    }
}

std::optional<std::int64_t> QueueRunner::search_of(const QueueEntry& entry) const
{
    if (entry.search || !entry.launched_after) {
        return entry.search;
    }
    // A search that someone started by hand meanwhile has another seed.
    for (const search::SearchOverview& one : m_workspace.searches()) {
        const results::Search& search = one.search;
        if (number_of(search.key) == *entry.launched_after + 1 &&
            static_cast<std::int64_t>(search.plan.settings.seed) == entry.order.seed) {
            return number_of(search.key);
        }
    }
    return std::nullopt;
}

void QueueRunner::begin(const QueueEntry& next)
{
    if (next.state == State::stopping) {
        return finish_entry(next, k_signalled + SIGTERM);
    }
    if (!m_workspace.problems || results::WriteLock::holder(m_workspace.database)) {
        return;
    }
    const std::optional<std::int64_t> search = search_of(next);
    const std::vector<search::SearchOverview> stored = m_workspace.searches();
    const std::int64_t highest = stored.empty() ? 0 : number_of(stored.back().search.key);
    const QueueEntry entry = m_queue.update(next.number, [&](QueueEntry& one) {
        one.state = one.state == State::waiting ? State::running : one.state;
        one.search = search;
        one.launched_after = highest;
    });
    try {
        if (entry.state == State::running) {
            launch(entry);
        }
    } catch (const std::exception& error) {
        m_queue.update(entry.number, [&](QueueEntry& one) {
            one.state = State::failed;
            one.error = error.what();
        });
        m_note(fmt::format("Entry {} failed: {}", entry.number, error.what()));
    }
}

std::vector<std::string> QueueRunner::arguments_for(const QueueEntry& entry) const
{
    std::vector<std::string> words{"lamarck"};
    if (entry.search) {
        words.insert(words.end(), {"resume", "--search", std::to_string(*entry.search)});
    } else {
        // The folder may have changed since the entry was queued.
        words.insert(words.end(), {"tune", m_workspace.problems->resolve(entry.order.problem), "--work-dir",
                                   fs::absolute(m_workspace.work_dir)});
        if (entry.order.fix) {
            words.insert(words.end(), {"--fix", m_queue.file_of(*entry.order.fix, *m_workspace.problems, "to-fix")});
        }
        if (entry.order.start) {
            words.insert(words.end(),
                         {"--start-from", m_queue.file_of(*entry.order.start, *m_workspace.problems, "to-start-from")});
        }
    }
    words.insert(words.end(), {"--db", fs::absolute(m_workspace.database)});
    if (!entry.search || entry.order.resumes) {
        const std::vector<std::string> options = entry.order.options();
        words.insert(words.end(), options.begin(), options.end());
    }
    return words;
}

void QueueRunner::launch(const QueueEntry& entry)
{
    const std::vector<std::string> arguments = arguments_for(entry);
    const fs::path file = m_queue.log_of(entry.number);
    const support::Descriptor input(::open("/dev/null", O_RDONLY | O_CLOEXEC));
    const support::Descriptor log(::open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    if (!input || !log) {
        support::throw_system_failure("cannot write " + file.string());
    }
    const evaluator::Launched child = evaluator::launch({.program = "/proc/self/exe",
                                                         .arguments = arguments,
                                                         .environment = evaluator::current_environment(),
                                                         .folder = ".",
                                                         .streams = {input.get(), log.get(), log.get()},
                                                         .dies_with_parent = true});
    if (child.pid < 0) {
        throw support::Failure("cannot start the search: " + support::error_text(child.error));
    }
    m_child = {entry.number, child.pid};
    m_note(fmt::format("Entry {} runs: {}", entry.number, support::join(arguments, " ")));
}

void QueueRunner::poll_child()
{
    if (int status = 0; !m_child->status && ::waitpid(m_child->pid, &status, WNOHANG) == m_child->pid) {
        m_child->status = WIFEXITED(status) ? WEXITSTATUS(status) : k_signalled + WTERMSIG(status);
    }
    const QueueEntry entry = m_queue.find(m_child->entry);
    if (m_child->status) {
        finish_entry(entry, *m_child->status);
        m_child.reset();
        return;
    }
    if (entry.state == State::stopping && !std::exchange(m_child->was_told_to_stop, true)) {
        ::kill(m_child->pid, SIGTERM);
    }
    if (const auto search = search_of(entry); search != entry.search) {
        m_queue.update(entry.number, [&](QueueEntry& one) { one.search = search; });
    }
}

void QueueRunner::finish_entry(const QueueEntry& entry, int status)
{
    const std::optional<std::int64_t> search = search_of(entry);
    const std::string error = failure_in(m_queue.log_of(entry.number), status);
    const bool was_interrupted = status == k_signalled + SIGTERM || status == k_signalled + SIGINT;
    // Another process locked the database between our check and the child's start.
    const bool was_locked_out = status == 1 && support::contains(error, "is writing it");
    const QueueEntry ended = m_queue.update(entry.number, [&](QueueEntry& one) {
        one.search = search;
        one.state = status == 0                                       ? State::done
                    : was_interrupted || one.state == State::stopping ? State::stopped
                    : was_locked_out                                  ? State::waiting
                                                                      : State::failed;
        one.error = one.state == State::failed ? error : "";
    });
    if (!ended.is_open()) {
        m_note(ended.state == State::failed
                   ? fmt::format("Entry {} failed: {}", ended.number, error)
                   : fmt::format("Entry {} is {}.", ended.number, status == 0 ? "done" : "stopped"));
    }
}

} // namespace lamarck::server
