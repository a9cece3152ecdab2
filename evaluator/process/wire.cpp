#include "evaluator/process/wire.hpp"

#include "evaluator/process/serialization.hpp"
#include "support/descriptor.hpp"

#include <cerrno>
#include <span>
#include <string_view>

#include <sys/socket.h>

namespace cereal {

void serialize(auto& archive, lamarck::evaluator::EventCode& it)
{
    archive(it.type, it.config, it.counts_user, it.counts_kernel);
}

void serialize(auto& archive, lamarck::evaluator::EnergyZone& it)
{
    archive(it.file, it.range);
}

void serialize(auto& archive, lamarck::evaluator::Confinement& it)
{
    archive(it.method, it.tree, it.copy, it.shown, it.read_only, it.writable, it.mounts);
}

void serialize(auto& archive, lamarck::evaluator::Command& it)
{
    archive(it.arguments, it.environment, it.folder, it.seconds, it.memory, it.output, it.meter_settings.peak_memory,
            it.meter_settings.events, it.meter_settings.zones, it.relays_output, it.confinement, it.is_traced,
            it.relays_excess, it.probes_input, it.pauses.count, it.pauses.interval, it.pauses.length);
}

void serialize(auto& archive, lamarck::evaluator::Reading& it)
{
    archive(it.value, it.fault);
}

void serialize(auto& archive, lamarck::evaluator::Consumption& it)
{
    archive(it.user_seconds, it.system_seconds, it.peak_memory, it.counts, it.joules);
}

void serialize(auto& archive, lamarck::evaluator::PathStatus& it)
{
    archive(it.mode, it.inode, it.size, it.modified);
}

void serialize(auto& archive, lamarck::evaluator::FileAccess& it)
{
    archive(it.path, it.uses, it.before, it.content_before);
}

void serialize(auto& archive, lamarck::evaluator::FileTrace& it)
{
    archive(it.accesses, it.gap, it.was_aborted, it.stops, it.make_calls);
}

void serialize(auto& archive, lamarck::evaluator::ProcessResult& it)
{
    archive(it.end, it.code, it.seconds, it.out, it.err, it.started, it.consumption, it.is_relayed, it.trace,
            it.has_read_input, it.was_suspended);
}

} // namespace cereal

namespace lamarck::evaluator {

namespace {

template <typename Message>
bool send_message(int socket, const Message& message)
{
    // A string is serialised with its size in front.
    return send_bytes(socket, to_bytes(to_bytes(message)));
}

std::optional<std::string> read_exactly(int socket, std::size_t size)
{
    std::string bytes(size, '\0');
    for (std::span<char> rest = bytes; !rest.empty();) {
        const std::size_t got = support::read_some(socket, rest).value_or(0);
        if (got == 0) {
            return std::nullopt;
        }
        rest = rest.subspan(got);
    }
    return bytes;
}

template <typename Message>
std::optional<Message> receive_message(int socket)
{
    const auto header = read_exactly(socket, sizeof(cereal::size_type));
    auto body = header ? read_exactly(socket, from_bytes<cereal::size_type>(*header)) : std::nullopt;
    return body ? std::optional(from_bytes<Message>(std::move(*body))) : std::nullopt;
}

} // namespace

bool send_bytes(int socket, std::string_view bytes)
{
    while (!bytes.empty()) {
        const ssize_t sent = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        bytes.remove_prefix(sent < 0 ? 0 : static_cast<std::size_t>(sent));
    }
    return true;
}

bool send(int socket, const Command& command)
{
    return send_message(socket, command);
}

bool send(int socket, const ProcessResult& result)
{
    return send_message(socket, result);
}

std::optional<Command> receive_command(int socket)
{
    return receive_message<Command>(socket);
}

std::optional<ProcessResult> receive_result(int socket)
{
    return receive_message<ProcessResult>(socket);
}

} // namespace lamarck::evaluator
