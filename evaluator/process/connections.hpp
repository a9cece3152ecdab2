#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace lamarck::evaluator {

/// Tells the connections among a command's own processes from those to a daemon or another host, which can then read
/// and write for it unseen. Addresses are the bytes of a `sockaddr`.
class Connections {
public:
    void note_bind(std::string_view address);
    void note_listen() { m_has_server = true; }

    /// The peer's name, unless it is the command itself or a service that only names users and hosts, logs or draws.
    std::optional<std::string> foreign_peer(std::string_view address) const;

private:
    std::set<std::string> m_own_sockets;
    bool m_has_internet_socket = false;
    bool m_has_server = false;
};

} // namespace lamarck::evaluator
