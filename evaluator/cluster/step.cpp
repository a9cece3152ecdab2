#include "evaluator/cluster/step.hpp"

#include "evaluator/process/launch.hpp"
#include "evaluator/process/supervisor.hpp"
#include "evaluator/process/wire.hpp"
#include "support/clock.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <array>
#include <csignal>
#include <thread>

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lamarck::evaluator {
namespace {

/// Heartbeats are counted and not timed, so that a job that Slurm suspends for an hour misses only one.
constexpr int k_heartbeats_until_lost = 10;
/// A first step waits for the node's prolog.
constexpr int k_heartbeats_to_start = 60;
constexpr double k_seconds_to_leave = 5;
constexpr double k_seconds_to_abort = 2;

const std::string& own_program()
{
    static const std::string k_path = std::filesystem::read_symlink("/proc/self/exe");
    return k_path;
}

/// The step gets all that the job has on the node, and shares it with our other steps: we keep timed runs apart.
/// Unless it names its GPUs, it repeats the request of the whole job.
std::vector<std::string> srun_arguments(const Node& node)
{
    std::vector<std::string> arguments{"srun",
                                       "--nodes=1",
                                       "--ntasks=1",
                                       "--nodelist=" + node.name,
                                       "--overlap",
                                       "--mem=0",
                                       "--cpu-bind=none",
                                       "--mpi=none",
                                       "--export=ALL",
                                       "--chdir=/",
                                       "--quiet",
                                       "--job-name=lamarck-slot",
                                       own_program(),
                                       std::string(k_agent_argument),
                                       program_digest()};
    if (node.gpus > 0) {
        arguments.insert(arguments.begin() + 1, fmt::format("--gres=gpu:{}", node.gpus));
    }
    return arguments;
}

} // namespace

const std::string& program_digest()
{
    static const std::string k_digest = support::digest_of_file("/proc/self/exe").value_or(support::Digest()).hex();
    return k_digest;
}

Step::Step(const Node& node, const support::Flag& cancel)
    : m_node(node.name), m_cancel(cancel), m_errors(::memfd_create("srun-errors", MFD_CLOEXEC))
{
    std::array<int, 2> ends{};
    if (!m_errors || ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        support::throw_system_failure("cannot start srun");
    }
    m_socket = support::Descriptor(ends[0]);
    const support::Descriptor theirs(ends[1]);
    const timeval send_timeout{static_cast<time_t>(k_heartbeats_until_lost * message::k_heartbeat_seconds), 0};
    ::setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &send_timeout, sizeof send_timeout);
    const Environment environment = without_step_options(current_environment());
    const Launched srun = launch({find_program("srun", environment).value_or("srun"),
                                  srun_arguments(node),
                                  environment,
                                  "/",
                                  {ends[1], ends[1], m_errors.get()}});
    if (srun.error != 0) {
        throw support::Failure("cannot start srun: " + support::error_text(srun.error));
    }
    m_srun = srun.pid;
}

message::Message Step::exchange(const message::Message& message)
{
    if (!send_bytes(m_socket.get(), encode(message))) {
        give_up("its step has ended");
    }
    message::Message answer = receive();
    m_has_answered = true;
    if (const auto* error = std::get_if<message::Error>(&answer)) {
        const std::string text = fmt::format("{} (on node {})", error->text, m_node);
        if (error->is_input_error) {
            throw support::InputError(text);
        }
        throw support::Failure(text);
    }
    return answer;
}

void Step::request_exit() const noexcept
{
    ::shutdown(m_socket.get(), SHUT_WR);
}

message::Message Step::receive()
{
    const int most_missed = m_has_answered ? k_heartbeats_until_lost : k_heartbeats_to_start;
    for (int missed = 0; missed < most_missed;) {
        if (auto answer = m_decoder.next()) {
            return std::move(*answer);
        }
        const auto ready =
            support::wait_readable(std::array{m_cancel.descriptor(), m_socket.get()}, message::k_heartbeat_seconds);
        if (ready == 0U) {
            end();
            throw Cancelled();
        }
        if (ready && !m_decoder.fill(m_socket.get())) {
            give_up("its step has ended");
        }
        missed = ready ? 0 : missed + 1;
    }
    give_up(fmt::format("no sign of life for {} s", most_missed * message::k_heartbeat_seconds));
}

void Step::give_up(const std::string& fallback)
{
    end();
    std::array<char, 2000> block{};
    const ssize_t size = ::pread(m_errors.get(), block.data(), block.size(), 0);
    std::vector<std::string> lines;
    for (const std::string_view line :
         support::split_lines({block.data(), size < 0 ? 0 : static_cast<std::size_t>(size)})) {
        if (!support::trim(line).empty() && lines.size() < 2) {
            lines.push_back(support::printable(support::trim(line)));
        }
    }
    throw StepLost(m_node, lines.empty() ? fallback : fallback + ": " + support::join(lines, "; "));
}

bool Step::await_exit(double seconds) noexcept
{
    for (const support::Stopwatch clock; clock.seconds() < seconds;) {
        if (::waitpid(m_srun, nullptr, WNOHANG) != 0) {
            return true;
        }
        // srun does not end before it has passed on all output.
        std::array<char, 65536> block{};
        if (::recv(m_socket.get(), block.data(), block.size(), MSG_DONTWAIT) <= 0) {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
    }
    return false;
}

void Step::end() noexcept
{
    if (m_srun < 0) {
        return;
    }
    request_exit();
    // One that has never answered has no stage to clear away, and may still be waiting for its node.
    if (!await_exit(m_has_answered ? k_seconds_to_leave : 0.2)) {
        ::kill(m_srun, SIGTERM);
        if (!await_exit(k_seconds_to_abort)) {
            ::kill(m_srun, SIGKILL);
            ::waitpid(m_srun, nullptr, 0);
        }
    }
    m_srun = -1;
}

} // namespace lamarck::evaluator
