#include "evaluator/process/supervisor.hpp"

#include "evaluator/process/command_runner.hpp"
#include "evaluator/process/environment.hpp"
#include "evaluator/process/launch.hpp"
#include "evaluator/process/tree.hpp"
#include "evaluator/process/wire.hpp"
#include "support/error.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <limits>

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lamarck::evaluator {
namespace {

/// Without "lamarck" in it, so that `pkill -9 lamarck` leaves the helpers to clean up. The kernel keeps 15 characters
/// of a process name, so `top` shows it without its last letter.
constexpr const char* k_helper_name = "stage-supervisor";

/// Forks, and returns in the child, which is the supervisor. The parent stays as a watchdog that only waits. If either
/// is killed, the other ends the stage's processes, which would otherwise run on beside the next measurement.
void split_off_watchdog()
{
    sigset_t endings{};
    for (const int signal : {SIGTERM, SIGINT, SIGHUP}) {
        ::sigaddset(&endings, signal);
    }
    ::sigprocmask(SIG_BLOCK, &endings, nullptr);
    static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    const pid_t supervisor = ::fork();
    if (supervisor <= 0) {
        ::prctl(PR_SET_PDEATHSIG, supervisor == 0 ? SIGTERM : 0);
        return;
    }
    ::prctl(PR_SET_NAME, "stage-watchdog");
    int status = 0;
    while (::waitpid(supervisor, &status, 0) < 0 && errno == EINTR) {
    }
    end_descendants(0);
    constexpr int k_killed = 128;
    ::_exit(WIFEXITED(status) ? WEXITSTATUS(status) : k_killed + WTERMSIG(status));
}

} // namespace

ProcessResult Supervisor::run(const Command& command, const Listener& listen)
{
    // A second try, because a helper that someone killed is no fault of the configuration.
    for (int tries = 0; tries < 2; ++tries) {
        if (m_cancel.is_raised()) {
            throw Cancelled();
        }
        if (!m_socket) {
            start();
        }
        auto result = send(m_socket.get(), command) ? await_result(listen) : std::nullopt;
        if (result && result->end != ProcessResult::End::cancelled) {
            return std::move(*result);
        }
        stop();
    }
    if (m_cancel.is_raised()) {
        throw Cancelled();
    }
    throw SupervisorKilled("the stage-supervisor that supervises " + command.arguments[0] +
                           " was killed twice; find out what kills it, then resume");
}

std::optional<ProcessResult> Supervisor::await_result(const Listener& listen) const
{
    while (true) {
        const auto ready = support::wait_readable(std::array{m_cancel.descriptor(), m_socket.get()},
                                                  std::numeric_limits<double>::max());
        if (!ready) {
            continue;
        }
        auto result = ready == 1U ? receive_result(m_socket.get()) : std::nullopt;
        if (!result || !result->is_relayed) {
            return result;
        }
        listen(*result);
    }
}

void Supervisor::start()
{
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        support::throw_system_failure("cannot start a stage-supervisor");
    }
    support::Descriptor ours(ends[0]);
    const support::Descriptor theirs(ends[1]);
    const Launched helper =
        launch({"/proc/self/exe", {k_helper_name}, current_environment(), "/", {ends[1], ends[1], STDERR_FILENO}});
    if (helper.error != 0) {
        throw support::Failure("cannot start a stage-supervisor: " + support::error_text(helper.error));
    }
    m_socket = std::move(ours);
    m_helper = helper.pid;
}

void Supervisor::stop() noexcept
{
    if (m_socket) {
        m_socket.close();
        while (::waitpid(m_helper, nullptr, 0) < 0 && errno == EINTR) {
        }
    }
}

void serve_if_supervisor(const char* program_name)
{
    if (program_name == nullptr || std::string_view(program_name) != k_helper_name) {
        return;
    }
    ::prctl(PR_SET_NAME, k_helper_name);
    split_off_watchdog();
    const CommandRunner runner(STDIN_FILENO);
    while (const auto command = receive_command(STDIN_FILENO)) {
        if (!send(STDIN_FILENO, runner.run(*command))) {
            break;
        }
    }
    ::_exit(0);
}

} // namespace lamarck::evaluator
