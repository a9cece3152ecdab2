#include "evaluator/process/connections.hpp"

#include "support/descriptor.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>

namespace lamarck::evaluator {
namespace {

constexpr std::array<std::string_view, 8> k_system_services{"/nscd/",    "/sss/",    "/nslcd/", "/winbindd/",
                                                            "/systemd/", "/dev/log", "/dbus/",  "/.X11-unix/"};
constexpr int k_dns_port = 53;
constexpr int k_first_display_port = 6000;
constexpr int k_displays = 64;

sockaddr_storage decoded(std::string_view bytes)
{
    sockaddr_storage address{};
    std::memcpy(&address, bytes.data(), std::min(bytes.size(), sizeof address));
    return address;
}

/// An abstract name begins with a zero byte, for which it gets the usual `@`.
std::string socket_name(std::string_view address)
{
    const std::string_view name = address.substr(std::min(address.size(), sizeof(sa_family_t)));
    return name.starts_with('\0') ? "@" + socket_name(address.substr(1)) : std::string(name.substr(0, name.find('\0')));
}

/// The port is at one place in IPv4 and IPv6.
in_port_t& port_of(sockaddr_storage& address)
{
    return reinterpret_cast<sockaddr_in&>(address).sin_port;
}

/// Only an address of this machine can be bound.
bool is_local_address(sockaddr_storage address)
{
    port_of(address) = 0;
    const support::Descriptor probe(::socket(address.ss_family, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    return probe && ::bind(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

} // namespace

void Connections::note_bind(std::string_view address)
{
    const sa_family_t family = decoded(address).ss_family;
    if (family == AF_UNIX) {
        m_own_sockets.insert(socket_name(address));
    }
    m_has_internet_socket = m_has_internet_socket || family == AF_INET || family == AF_INET6;
}

std::optional<std::string> Connections::foreign_peer(std::string_view address) const
{
    sockaddr_storage peer = decoded(address);
    if (peer.ss_family == AF_UNIX) {
        const std::string name = socket_name(address);
        const auto is_named = [&](std::string_view part) { return support::contains(name, part); };
        return m_own_sockets.contains(name) || std::any_of(k_system_services.begin(), k_system_services.end(), is_named)
                   ? std::nullopt
                   : std::optional("the socket " + support::printable(name));
    }
    // The C library sorts a host's addresses by connecting to port 0, and hwloc asks displays for their GPUs.
    const int port = ntohs(port_of(peer));
    const bool is_display = port >= k_first_display_port && port < k_first_display_port + k_displays;
    if ((peer.ss_family != AF_INET && peer.ss_family != AF_INET6) || port == 0 || port == k_dns_port || is_display) {
        return std::nullopt;
    }
    // An MPI launcher lets the kernel choose the port on which it waits for its ranks.
    const bool is_local = is_local_address(peer);
    return is_local && m_has_server && m_has_internet_socket && port >= IPPORT_RESERVED
               ? std::nullopt
               : std::optional(fmt::format("port {} of {}", port, is_local ? "this machine" : "another host"));
}

} // namespace lamarck::evaluator
