#pragma once

#include "evaluator/process/command.hpp"

#include <optional>
#include <string_view>

/// Messages between lamarck and a supervisor over a socket. Both ends are the same program, so the form is private.
/// Sending gives false, and receiving nothing, once the other end is gone.
namespace lamarck::evaluator {

bool send_bytes(int socket, std::string_view bytes);
bool send(int socket, const Command& command);
bool send(int socket, const ProcessResult& result);
std::optional<Command> receive_command(int socket);
std::optional<ProcessResult> receive_result(int socket);

} // namespace lamarck::evaluator
