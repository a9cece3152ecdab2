#include "evaluator/cluster/node/coordinator_connection.hpp"

#include "evaluator/cluster/node/orphan_tracker.hpp"
#include "evaluator/process/resource_monitor.hpp"
#include "evaluator/process/supervisor.hpp"

#include <array>
#include <thread>

#include <fmt/core.h>
#include <unistd.h>

namespace lamarck::evaluator {

CoordinatorConnection::CoordinatorConnection()
{
    std::thread([this] { listen(); }).detach();
}

void CoordinatorConnection::send(const message::Message& message)
{
    write(encode(message));
}

message::Message CoordinatorConnection::receive()
{
    constexpr double k_long_wait = 3600;
    while (true) {
        if (auto message = receive_within(k_long_wait)) {
            return std::move(*message);
        }
    }
}

std::optional<message::Message> CoordinatorConnection::receive_within(double seconds)
{
    std::unique_lock lock(m_mutex);
    if (!m_changed.wait_for(lock, std::chrono::duration<double>(seconds),
                            [this] { return !m_messages.empty() || m_closed.is_raised(); })) {
        return std::nullopt;
    }
    if (m_closed.is_raised()) {
        throw Cancelled();
    }
    message::Message message = std::move(m_messages.front());
    m_messages.pop_front();
    return message;
}

bool CoordinatorConnection::claim(const support::Digest& identity)
{
    return ask(message::Claim{identity}).is_yes;
}

void CoordinatorConnection::enter(bool is_exclusive)
{
    ask(message::Enter{is_exclusive});
}

void CoordinatorConnection::leave() noexcept // NOLINT(bugprone-exception-escape): no message is ever without a value.
{
    try {
        ask(message::Leave{});
    } catch (const Cancelled&) {
        return;
    }
}

ProcessResult CoordinatorConnection::run_across(std::size_t nodes, Command command, const Run& run)
{
    using End = message::Leave::End;
    const std::string mark =
        support::digest_of(fmt::format("{} {} {}", command.folder, ::getpid(), machine_seconds())).hex();
    const message::Reply granted = ask(message::Enter{true, nodes, message::Watch{mark, command.memory}});
    if (granted.nodes.size() < nodes) {
        return too_few_nodes(nodes, granted.nodes.size());
    }
    confine_to(granted.nodes, command.environment);
    set_variable(command.environment, k_mark_variable, mark);
    ProcessResult result = run(command);
    const End end = result.succeeded() ? End::well : result.was_terminated() ? End::killed : End::failed;
    if (ask(message::Leave{end}).is_yes) {
        result.end = ProcessResult::End::out_of_memory;
    }
    return result;
}

void CoordinatorConnection::listen()
{
    for (message::Decoder decoder;;) {
        if (!support::wait_readable(std::array{STDIN_FILENO}, message::k_heartbeat_seconds)) {
            write("\n");
            continue;
        }
        const bool is_open = decoder.fill(STDIN_FILENO);
        const std::lock_guard lock(m_mutex);
        m_changed.notify_all();
        if (!is_open) {
            return m_closed.raise();
        }
        while (auto message = decoder.next()) {
            m_messages.push_back(std::move(*message));
        }
    }
}

void CoordinatorConnection::write(std::string_view line)
{
    const std::lock_guard lock(m_output);
    support::write_all(STDOUT_FILENO, line);
}

message::Reply CoordinatorConnection::ask(const message::Message& request)
{
    send(request);
    return std::get<message::Reply>(receive());
}

} // namespace lamarck::evaluator
