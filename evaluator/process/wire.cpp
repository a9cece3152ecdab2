#include "evaluator/process/wire.hpp"

#include "evaluator/process/layouts.hpp"
#include "support/descriptor.hpp"

#include <cerrno>
#include <cstring>
#include <span>
#include <string_view>

#include <sys/socket.h>

namespace lamarck::evaluator {

template <>
struct archive::Layout<EventCode> {
    static auto of(auto& it)
    {
        return std::tie(it.type, it.config[0], it.config[1], it.config[2], it.counts_user, it.counts_kernel);
    }
};

template <>
struct archive::Layout<EnergyZone> {
    static auto of(auto& it) { return std::tie(it.file, it.range); }
};

template <>
struct archive::Layout<Command> {
    static auto of(auto& it)
    {
        return std::tie(it.arguments, it.environment, it.folder, it.seconds, it.memory, it.output,
                        it.meter_settings.peak_memory, it.meter_settings.events, it.meter_settings.zones,
                        it.relays_output, it.confinement, it.is_traced, it.relays_excess, it.probes_input,
                        it.pauses.count, it.pauses.interval, it.pauses.length);
    }
};

template <>
struct archive::Layout<Reading> {
    static auto of(auto& it) { return std::tie(it.value, it.fault); }
};

template <>
struct archive::Layout<Consumption> {
    static auto of(auto& it)
    {
        return std::tie(it.user_seconds, it.system_seconds, it.peak_memory, it.counts, it.joules);
    }
};

template <>
struct archive::Layout<PathStatus> {
    static auto of(auto& it) { return std::tie(it.mode, it.inode, it.size, it.modified); }
};

template <>
struct archive::Layout<FileAccess> {
    static auto of(auto& it) { return std::tie(it.path, it.uses, it.before, it.content_before); }
};

template <>
struct archive::Layout<FileTrace> {
    static auto of(auto& it) { return std::tie(it.accesses, it.gap, it.was_aborted, it.stops, it.make_calls); }
};

template <>
struct archive::Layout<ProcessResult> {
    static auto of(auto& it)
    {
        return std::tie(it.end, it.code, it.seconds, it.out, it.err, it.started, it.consumption, it.is_relayed,
                        it.trace, it.has_read_input, it.was_suspended);
    }
};

namespace {

template <typename Message>
bool send_message(int socket, const Message& message)
{
    archive::Packer packer;
    packer.put(std::size_t{0});
    packer.put(message);
    const std::size_t size = packer.bytes.size() - sizeof size;
    std::memcpy(packer.bytes.data(), &size, sizeof size);
    return send_bytes(socket, packer.bytes);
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
    const auto header = read_exactly(socket, sizeof(std::size_t));
    const auto body = header ? read_exactly(socket, archive::Unpacker(*header).next<std::size_t>()) : std::nullopt;
    return body ? std::optional(archive::Unpacker(*body).next<Message>()) : std::nullopt;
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
