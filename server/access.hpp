#pragma once

#include "server/http.hpp"

#include <filesystem>

/// Who may use the server. Every user of a login node can reach its loopback, and so can any page in their browsers.
namespace lamarck::server {

/// Makes the folder if need be. Throws InputError unless it is ours and nobody else can write to it.
void require_private_folder(const std::filesystem::path& folder);

/// Throws InputError if the state folder has a file `token` that no server wrote. A random token cannot be recognised
/// for certain, so it counts as a server's only if the folder `is_dedicated`, has a queue, or holds nothing else.
void require_replaceable_token(const std::filesystem::path& file, bool is_dedicated);

/// The token in `file`, which gets a new one if it is missing.
/// Throws InputError if someone else owns it or may read it, or if the token is too short.
std::string load_token(const std::filesystem::path& file);

/// Whether the Host header names the loopback interface. Any port is accepted, for ssh tunnels. Another name that
/// resolves to 127.0.0.1 is not, which prevents DNS rebinding.
bool has_loopback_host(const Request& request);

/// Whether it comes from a script or from our own page, and not from a page of another origin.
bool has_own_origin(const Request& request);

bool has_bearer_token(const Request& request, std::string_view token);

} // namespace lamarck::server
