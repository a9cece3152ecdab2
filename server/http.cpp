#include "server/http.hpp"

#include "support/clock.hpp"
#include "support/error.hpp"
#include "support/flag.hpp"
#include "support/text.hpp"

#include <array>
#include <future>
#include <list>

#include <fmt/core.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

namespace lamarck::server {
using support::Descriptor;
namespace {

constexpr double k_response_seconds = 60;
constexpr double k_linger_seconds = 1;

/// A socket whose reads and writes end at a deadline, or when the server stops.
class Connection {
public:
    Connection(Descriptor socket, const support::Flag& stop) : m_socket(std::move(socket)), m_stop(stop) {}

    /// False if the client sends nothing. Browsers open connections in advance, and would take an error response for
    /// the answer to their next request.
    bool is_used() const { return await(POLLIN, k_request_seconds); }

    /// Throws HttpError.
    std::string read_head()
    {
        constexpr std::string_view k_end = "\r\n\r\n";
        while (!support::contains(m_unread, k_end)) {
            receive_up_to(k_most_head_bytes);
        }
        return read(m_unread.find(k_end) + k_end.size());
    }

    /// Throws HttpError.
    std::string read(std::size_t count)
    {
        while (m_unread.size() < count) {
            receive_up_to(count);
        }
        std::string bytes = m_unread.substr(0, count);
        m_unread.erase(0, count);
        return bytes;
    }

    void write(std::string_view bytes) const
    {
        for (const support::Stopwatch since_start;
             !bytes.empty() && await(POLLOUT, k_response_seconds - since_start.seconds());) {
            const ssize_t sent = ::send(m_socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
            if (sent < 0) {
                return;
            }
            bytes.remove_prefix(sent);
        }
    }

    /// Closing with unread input would reset the connection, and the client might lose the response.
    void linger() const
    {
        ::shutdown(m_socket.get(), SHUT_WR);
        std::array<char, 16384> unread{};
        for (const support::Stopwatch since_start; await(POLLIN, k_linger_seconds - since_start.seconds()) &&
                                                   ::recv(m_socket.get(), unread.data(), unread.size(), 0) > 0;) {
        }
    }

private:
    void receive_up_to(std::size_t size)
    {
        std::string more(size - m_unread.size(), '\0');
        const bool is_ready = !more.empty() && await(POLLIN, k_request_seconds - m_since_connected.seconds());
        const ssize_t got = is_ready ? ::recv(m_socket.get(), more.data(), more.size(), 0) : 0;
        if (got <= 0) {
            throw HttpError(400, "the request is cut short, too large or too slow");
        }
        m_unread.append(more, 0, got);
    }

    bool await(short event, double seconds) const
    {
        std::array<pollfd, 2> watched{{{m_socket.get(), event, 0}, {m_stop.descriptor(), POLLIN, 0}}};
        int ready = 0;
        while (seconds > 0 && (ready = ::poll(watched.data(), watched.size(), static_cast<int>(seconds * 1000))) < 0 &&
               errno == EINTR) {
        }
        return ready > 0 && watched[1].revents == 0;
    }

    Descriptor m_socket;
    const support::Flag& m_stop;
    support::Stopwatch m_since_connected;
    std::string m_unread;
};

/// Leaves in `request` as much as could be read.
Response read_and_handle(Connection& connection, const Handlers& handlers, Request& request)
{
    try {
        request = parse_head(connection.read_head());
        if (std::optional<Response> refusal = handlers.authorize(request)) {
            return std::move(*refusal);
        }
        const std::size_t length = body_length(request);
        if (request.headers.contains("expect")) {
            connection.write("HTTP/1.1 100 Continue\r\n\r\n");
        }
        request.body = connection.read(length);
        return handlers.handle(request);
    } catch (const HttpError& refusal) {
        return error_response(refusal.status, refusal.what());
    } catch (const support::InputError& error) {
        return error_response(400, error.what());
    } catch (const std::exception& error) {
        return error_response(500, error.what());
    }
}

void serve_connection(Connection connection, const Handlers& handlers)
{
    if (!connection.is_used()) {
        return;
    }
    Request request;
    Response response = read_and_handle(connection, handlers, request);
    response.headers.insert(response.headers.end(), {{"Content-Security-Policy", handlers.policy},
                                                     {"Cache-Control", "no-store"},
                                                     {"Cross-Origin-Resource-Policy", "same-origin"},
                                                     {"Referrer-Policy", "same-origin"},
                                                     {"X-Content-Type-Options", "nosniff"}});
    connection.write(serialize_response(response, request));
    connection.linger();
}

} // namespace

std::optional<Descriptor> listen_on_loopback(std::uint16_t port)
{
    Descriptor listener(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    const int yes = 1;
    const sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    if (listener && ::setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
        ::bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
        ::listen(listener.get(), SOMAXCONN) == 0) {
        return listener;
    }
    if (errno != EADDRINUSE) {
        support::throw_system_failure(fmt::format("cannot listen on 127.0.0.1:{}", port));
    }
    return std::nullopt;
}

std::uint16_t port_of(const Descriptor& listener)
{
    sockaddr_in address{};
    socklen_t size = sizeof address;
    ::getsockname(listener.get(), reinterpret_cast<sockaddr*>(&address), &size);
    return ntohs(address.sin_port);
}

class HttpServer::Impl {
public:
    Impl(Descriptor listener, Handlers handlers)
        : m_listener(std::move(listener)), m_handlers(std::move(handlers)), m_acceptor([this] { accept_connections(); })
    {
    }

    Impl(const Impl&) = delete;
    Impl& operator=(const Impl&) = delete;

    ~Impl()
    {
        m_stop.raise();
        m_acceptor.join();
    }

private:
    void accept_connections()
    {
        std::list<std::future<void>> open;
        while (!m_stop.is_raised()) {
            open.remove_if(
                [](auto& one) { return one.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
            const bool has_room = open.size() < k_most_connections;
            const std::array watched{m_stop.descriptor(), has_room ? m_listener.get() : -1};
            if (support::wait_readable(watched, open.empty() ? 60 : 0.05) == 1 && !accept_one(open)) {
                // Descriptors or threads have run out, and may come back.
                support::wait_readable(std::array{m_stop.descriptor()}, 0.05);
            }
        }
    }

    bool accept_one(std::list<std::future<void>>& open)
    {
        Descriptor socket(::accept4(m_listener.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
        if (!socket) {
            return false;
        }
        try {
            open.push_back(std::async(std::launch::async, serve_connection, Connection(std::move(socket), m_stop),
                                      std::cref(m_handlers)));
        } catch (const std::system_error&) {
            return false;
        }
        return true;
    }

    Descriptor m_listener;
    Handlers m_handlers;
    support::Flag m_stop;
    std::thread m_acceptor;
};

HttpServer::HttpServer(Descriptor listener, Handlers handlers)
    : m_impl(std::make_unique<Impl>(std::move(listener), std::move(handlers)))
{
}

HttpServer::~HttpServer() = default;

} // namespace lamarck::server
