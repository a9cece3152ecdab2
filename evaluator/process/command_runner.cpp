#include "evaluator/process/command_runner.hpp"

#include "evaluator/process/capture.hpp"
#include "evaluator/process/environment.hpp"
#include "evaluator/process/launch.hpp"
#include "evaluator/process/resource_monitor.hpp"
#include "evaluator/process/tracer.hpp"
#include "evaluator/process/tree.hpp"
#include "evaluator/process/wire.hpp"
#include "support/clock.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <optional>
#include <thread>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lamarck::evaluator {
namespace {

using End = ProcessResult::End;

constexpr double k_memory_interval = 0.02;
constexpr double k_longest_wait = 1.5; ///< The loop wakes at least four times a second.
/// Stops come in bursts, and going to sleep between two of them costs more than the stop itself.
constexpr double k_expected_pause = 50e-6;
constexpr double k_most_slowdown = 20;
constexpr double k_longest_tracing = 0.005; ///< Between two checks of the output and the limits.

/// Time for a launcher such as mpiexec or ssh to take down what it started elsewhere.
constexpr double k_timeout_grace = 1;
constexpr double k_cancel_grace = 0.2;

/// One of the child's two output streams.
class Stream {
public:
    /// `take_excess` gets all of a stream that outgrows the limit, piece by piece. It may be empty.
    Stream(std::uint64_t limit, std::function<void(std::string)> take_excess)
        : m_pipe(support::make_pipe()), m_capture(limit), m_take_excess(std::move(take_excess))
    {
        ::fcntl(m_pipe.reader.get(), F_SETFL, O_NONBLOCK);
    }

    int reader() const { return m_pipe.reader.get(); }
    int writer() const { return m_pipe.writer.get(); }
    void close_writer() { m_pipe.writer.close(); }

    /// What was waiting, valid until any stream is read again.
    std::string_view read()
    {
        static std::array<char, 65536> block;
        const auto got = m_pipe.reader ? support::read_some(reader(), block) : std::nullopt;
        if (got == 0U) {
            m_pipe.reader.close();
        }
        const std::string_view bytes(block.data(), got.value_or(0));
        if (m_take_excess && !bytes.empty() && !m_capture.has_room_for(bytes.size())) {
            m_take_excess((m_capture.has_room_for(0) ? m_capture.text() : "").append(bytes));
        }
        m_capture.append(bytes);
        return bytes;
    }

    std::string finish()
    {
        // Bounded, in case the pipe was handed to a process outside our tree that goes on writing.
        for (int blocks = 0; blocks < 64 && !read().empty(); ++blocks) {
        }
        return m_capture.text();
    }

private:
    support::Pipe m_pipe;
    Capture m_capture;
    std::function<void(std::string)> m_take_excess;
};

/// Whether this process was stopped and continued since the last call.
bool was_continued()
{
    sigset_t continuation{};
    ::sigaddset(&continuation, SIGCONT);
    const timespec at_once{};
    return ::sigtimedwait(&continuation, nullptr, &at_once) == SIGCONT;
}

class Run {
public:
    Run(const Command& command, int control, int signals)
        : m_command(command), m_control(control), m_signals(signals),
          m_out(command.output, excess_relay(&ProcessResult::out)),
          m_err(command.output, excess_relay(&ProcessResult::err)), m_sandbox(command.confinement),
          m_monitor(command.meter_settings)
    {
    }

    ProcessResult complete(int input)
    {
        const support::Descriptor probe(m_command.probes_input ? ::memfd_create("input", MFD_CLOEXEC) : -1);
        const bool is_probing = probe && ::pwrite(probe.get(), "\n", 1, 0) == 1;
        was_continued();
        const Launched child = start(is_probing ? probe.get() : input);
        if (child.error != 0) {
            return {End::not_started, child.error};
        }
        m_child = child.pid;
        while (!m_end) {
            watch();
        }
        const double seconds = m_clock.seconds();
        m_monitor.stop();
        const double grace = m_end == End::timed_out ? k_timeout_grace : m_end == End::cancelled ? k_cancel_grace : 0;
        m_monitor.note_peak(end_descendants(grace, [this](pid_t thread, int status) { resume(thread, status); }));
        ProcessResult result{
            *m_end, m_code, seconds, m_out.finish(), m_err.finish(), m_started, m_monitor.consumption()};
        result.trace = m_tracer ? std::optional(m_tracer->finish()) : std::nullopt;
        result.has_read_input = is_probing && ::lseek(probe.get(), 0, SEEK_CUR) > 0;
        result.was_suspended = was_continued() || m_was_frozen;
        return result;
    }

private:
    std::function<void(std::string)> excess_relay(std::string ProcessResult::*stream) const
    {
        if (!m_command.relays_excess) {
            return {};
        }
        return [this, stream](std::string bytes) {
            ProcessResult piece{.is_relayed = true};
            piece.*stream = std::move(bytes);
            send(m_control, piece);
        };
    }

    double next_pause() const
    {
        const Pauses& pauses = m_command.pauses;
        return m_pauses < pauses.count ? (m_pauses + 1) * pauses.interval + m_pauses * pauses.length : time_limit();
    }

    void pause()
    {
        const std::vector<pid_t> processes = descendants();
        for (const pid_t process : processes) {
            ::kill(process, SIGSTOP);
        }
        for (const double end = next_pause() + m_command.pauses.length;
             m_clock.seconds() < end && !support::wait_readable(std::array{m_control}, end - m_clock.seconds());) {
        }
        for (const pid_t process : processes) {
            ::kill(process, SIGCONT);
        }
        ++m_pauses;
    }

    Launched start(int input)
    {
        const auto program = find_program(m_command.arguments.at(0), m_command.environment);
        if (!program) {
            return {-1, ENOENT};
        }
        LaunchRequest request{*program,
                              m_command.arguments,
                              m_command.environment,
                              m_command.folder,
                              {input, m_out.writer(), m_err.writer()},
                              true,
                              m_command.meter_settings.peak_memory,
                              [this] { return m_sandbox.enter(); }};
        if (m_command.is_traced) {
            m_tracer.emplace(request.program.c_str(), m_command.folder, m_command.confinement);
            request.finish = [this] { m_tracer->enter(); };
        }
        m_monitor.start();
        m_started = machine_seconds();
        m_clock = {};
        const Launched child = launch(request);
        m_out.close_writer();
        m_err.close_writer();
        return child;
    }

    void resume(pid_t thread, int status)
    {
        if (m_tracer) {
            m_tracer->resume(thread, status);
            m_since_stop = {};
        }
    }

    /// The allowance is bounded, since a command that hangs may do nothing but stop for the tracer.
    double time_limit() const
    {
        return m_command.seconds + m_pauses * m_command.pauses.length +
               (m_tracer ? std::min(m_tracer->trace().delay(), k_most_slowdown * m_command.seconds) : 0);
    }

    void watch()
    {
        const std::array descriptors{m_control, m_signals, m_out.reader(), m_err.reader()};
        const double now = m_clock.seconds();
        const double timeout = m_has_events ? 0 : std::min({m_next_memory_check, time_limit(), next_pause()}) - now;
        const auto ready = support::wait_readable(descriptors, timeout);
        // A cgroup's freezer sends no signal.
        m_was_frozen = m_was_frozen || m_clock.seconds() - now > k_longest_wait;
        if (ready == 0U) {
            m_end = End::cancelled;
        } else if (ready == 1U || m_has_events) {
            take_signals();
        }
        // The stops of a traced command can keep coming, and must not hold up its output.
        if (ready > 1U || m_has_events) {
            relay(m_out.read());
            m_err.read();
        }
        if (!m_end) {
            enforce_limits();
        }
    }

    void relay(std::string_view output) const
    {
        if (m_command.relays_output && !output.empty()) {
            send(m_control, ProcessResult{.out = std::string(output), .is_relayed = true});
        }
    }

    void take_signals()
    {
        signalfd_siginfo signal{};
        while (::read(m_signals, &signal, sizeof signal) == sizeof signal) {
            if (signal.ssi_signo != SIGCHLD) {
                m_end = End::cancelled;
            }
        }
        m_has_events = take_events();
    }

    /// Reaps children and resumes traced threads. True if it stopped before there were none left.
    bool take_events()
    {
        int status = 0;
        rusage usage{};
        for (const support::Stopwatch busy; !m_end;) {
            if (busy.seconds() > k_longest_tracing) {
                return true;
            }
            const pid_t pid = ::wait4(-1, &status, WNOHANG | __WALL, &usage);
            if (pid == 0 && m_tracer && m_since_stop.seconds() < k_expected_pause) {
                std::this_thread::yield();
                continue;
            }
            if (pid <= 0) {
                break;
            }
            if (WIFSTOPPED(status)) {
                resume(pid, status);
            } else {
                note_end(pid, status, usage);
            }
            if (m_tracer && m_tracer->trace().was_aborted) {
                m_end = End::not_started;
            }
        }
        return false;
    }

    void note_end(pid_t pid, int status, const rusage& usage)
    {
        m_monitor.note_peak(static_cast<std::uint64_t>(usage.ru_maxrss) * 1024);
        if (m_tracer) {
            m_tracer->note_end(pid, status);
        }
        if (pid == m_child) {
            m_code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
            m_end = peaked_too_high(usage) ? End::out_of_memory : WIFEXITED(status) ? End::exited : End::signalled;
        }
    }

    /// Catches a peak between two checks. A child's figure starts from ours, so only a higher one is its own.
    bool peaked_too_high(const rusage& child) const
    {
        if (static_cast<std::uint64_t>(child.ru_maxrss) * 1024 <= m_command.memory) {
            return false;
        }
        std::ifstream status("/proc/self/status");
        long own_peak = 0;
        for (std::string word; status >> word && !(word == "VmHWM:" && status >> own_peak);) {
        }
        return child.ru_maxrss > 2 * own_peak;
    }

    void enforce_limits()
    {
        const double now = m_clock.seconds();
        if (now >= time_limit()) {
            m_end = End::timed_out;
        } else if (now >= next_pause()) {
            pause();
        } else if (now >= m_next_memory_check) {
            m_end = descendants_exceed(m_command.memory) ? std::optional(End::out_of_memory) : std::nullopt;
            m_monitor.poll();
            // Watching a large tree must not take more than about a fiftieth of a core from what is being timed.
            m_next_memory_check = now + std::clamp(50 * (m_clock.seconds() - now), k_memory_interval, 0.25);
        }
    }

    const Command& m_command;
    int m_control;
    int m_signals;
    Stream m_out;
    Stream m_err;
    Sandbox m_sandbox;
    ResourceMonitor m_monitor;
    std::optional<Tracer> m_tracer;
    support::Stopwatch m_since_stop;
    bool m_has_events = false; ///< Children's events remain, and their SIGCHLD is already consumed.
    support::Stopwatch m_clock;
    double m_started = 0;
    double m_next_memory_check = k_memory_interval;
    pid_t m_child = -1;
    std::optional<End> m_end;
    int m_code = 0;
    int m_pauses = 0;
    bool m_was_frozen = false;
};

} // namespace

CommandRunner::CommandRunner(int control) : m_control(control), m_no_input(::open("/dev/null", O_RDONLY | O_CLOEXEC))
{
    sigset_t watched{};
    for (const int signal : {SIGCHLD, SIGTERM, SIGINT, SIGHUP}) {
        ::sigaddset(&watched, signal);
    }
    sigset_t blocked = watched;
    ::sigaddset(&blocked, SIGCONT);
    ::sigprocmask(SIG_BLOCK, &blocked, nullptr);
    static_cast<void>(std::signal(SIGCHLD, SIG_DFL));
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    m_signals = support::Descriptor(::signalfd(-1, &watched, SFD_CLOEXEC | SFD_NONBLOCK));
    if (!m_signals || !m_no_input || ::prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) {
        support::throw_system_failure("cannot supervise processes");
    }
    // Both are inherited: if memory does run out the kernel picks a stage, and crashes fill no disk with cores.
    std::ofstream("/proc/self/oom_score_adj") << 500;
    if (rlimit cores{}; ::getrlimit(RLIMIT_CORE, &cores) == 0) {
        cores.rlim_cur = 0;
        ::setrlimit(RLIMIT_CORE, &cores);
    }
}

ProcessResult CommandRunner::run(const Command& command) const
{
    return Run(command, m_control, m_signals.get()).complete(m_no_input.get());
}

} // namespace lamarck::evaluator
