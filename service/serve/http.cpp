// The only file that includes cpp-httplib. The library's own loop is not used: it bounds neither the size of a
// request's head nor the time that a client takes in all, shares its port with other listeners, and lets children
// inherit sockets.

#include "service/serve/http.hpp"

#include "support/clock.hpp"
#include "support/error.hpp"
#include "support/flag.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <array>
#include <future>
#include <list>

#include <fmt/core.h>
#include <httplib.h>
#include <poll.h>

namespace lamarck::service::serve {
using support::Descriptor;
namespace {

constexpr double k_response_seconds = 60;
constexpr double k_linger_seconds = 1;
constexpr std::size_t k_most_path_bytes = 1024;

/// The library's regular expressions recurse for each byte, and `ulimit -s unlimited` leaves a thread only 2 MiB.
constexpr std::size_t k_thread_stack_bytes = 16U << 20U;

/// A connection whose reading ends at a number of bytes, and whose reading and writing end at a deadline.
/// The methods are not marked as overrides, since which of them the library asks for depends on its version.
// NOLINTBEGIN(modernize-use-override)
class BoundedStream final : public httplib::Stream {
public:
    BoundedStream(int socket, const support::Flag& stop) : m_socket(socket), m_stop(stop) {}

    ssize_t read(char* bytes, std::size_t size)
    {
        if (m_allowance == 0 || !await(POLLIN, k_request_seconds - m_since_connected.seconds())) {
            return -1;
        }
        const ssize_t got = ::recv(m_socket, bytes, std::min(size, m_allowance), 0);
        m_allowance -= std::max<ssize_t>(got, 0);
        return got;
    }

    ssize_t write(const char* bytes, std::size_t size)
    {
        const support::Stopwatch since_start;
        for (std::size_t done = 0; done < size;) {
            const bool is_ready = await(POLLOUT, k_response_seconds - since_start.seconds());
            const ssize_t sent = is_ready ? ::send(m_socket, bytes + done, size - done, MSG_NOSIGNAL) : -1;
            if (sent < 0) {
                return -1;
            }
            done += sent;
        }
        return static_cast<ssize_t>(size);
    }

    void expect_body() { m_allowance = k_most_body_bytes; }

    /// Closing with unread input would reset the connection, and the client might lose the answer.
    void linger() const
    {
        ::shutdown(m_socket, SHUT_WR);
        std::array<char, 16384> unread{};
        for (const support::Stopwatch since_start; await(POLLIN, k_linger_seconds - since_start.seconds()) &&
                                                   ::recv(m_socket, unread.data(), unread.size(), 0) > 0;) {
        }
    }

    bool is_readable() const { return true; }
    bool is_writable() const { return true; }
    bool wait_readable() const { return true; }
    bool wait_writable() const { return true; }
    time_t duration() const { return 0; }
    void get_remote_ip_and_port(std::string& /*address*/, int& /*port*/) const {}
    void get_local_ip_and_port(std::string& /*address*/, int& /*port*/) const {}
    socket_t socket() const { return m_socket; }

private:
    bool await(short event, double seconds) const
    {
        std::array<pollfd, 2> watched{{{m_socket, event, 0}, {m_stop.descriptor(), POLLIN, 0}}};
        int ready = 0;
        while (seconds > 0 && (ready = ::poll(watched.data(), watched.size(), static_cast<int>(seconds * 1000))) < 0 &&
               errno == EINTR) {
        }
        return ready > 0 && watched[1].revents == 0;
    }

    int m_socket;
    const support::Flag& m_stop;
    support::Stopwatch m_since_connected;
    std::size_t m_allowance = k_most_head_bytes;
};
// NOLINTEND(modernize-use-override)

Request request_from(const httplib::Request& theirs)
{
    Request request{theirs.method, theirs.path, {theirs.params.begin(), theirs.params.end()}, {}, theirs.body};
    for (const auto& [name, value] : theirs.headers) {
        if (const auto [known, is_new] = request.headers.try_emplace(support::to_lower(name), value); !is_new) {
            known->second += ", " + value;
        }
    }
    return request;
}

void fill_in(httplib::Response& theirs, const Response& response)
{
    theirs.status = response.status;
    theirs.set_content(response.body, response.type);
    for (const auto& [name, value] : response.headers) {
        theirs.set_header(name, value);
    }
}

/// The library would read chunks, and unpack compressed bodies, without a limit.
std::optional<Response> refuse_unbounded(const Request& request)
{
    if (request.path.size() > k_most_path_bytes) {
        return error_response(414, "the path is too long");
    }
    if (request.headers.contains("transfer-encoding")) {
        return error_response(411, "send the body with a Content-Length, not in chunks");
    }
    if (request.headers.contains("content-encoding")) {
        return error_response(415, "send the body without a Content-Encoding");
    }
    const auto length = support::parse_integer(request.headers.at("content-length"));
    if (!length || *length < 0) {
        return error_response(400, "the Content-Length is no number of bytes");
    }
    if (static_cast<std::uint64_t>(*length) > k_most_body_bytes) {
        return error_response(413, fmt::format("a request's body may have {} bytes", k_most_body_bytes));
    }
    return std::nullopt;
}

void simplify_request(httplib::Request& request)
{
    // Many ranges would multiply an answer, and Brotli takes seconds for a report.
    request.ranges.clear();
    const bool takes_gzip = support::contains(request.get_header_value("Accept-Encoding"), "gzip");
    request.headers.erase("Accept-Encoding");
    request.set_header("Accept-Encoding", takes_gzip ? "gzip" : "identity");
    // The body is JSON, also where curl calls it a form.
    request.headers.erase("Content-Type");
    if (!request.has_header("Content-Length")) {
        request.set_header("Content-Length", "0");
    }
}

Response answer_safely(const Handlers& handlers, const Request& request)
{
    try {
        return handlers.answer(request);
    } catch (const Refusal& refusal) {
        return error_response(refusal.status, refusal.what());
    } catch (const support::InputError& error) {
        return error_response(400, error.what());
    } catch (const std::exception& error) {
        return error_response(500, error.what());
    }
}

} // namespace

Response json_response(const support::Json& json, int status)
{
    return {status, "application/json", json.dump() + "\n"};
}

Response error_response(int status, const std::string& message)
{
    return json_response(support::Json::object({{"error", message}}), status);
}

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

class HttpServer::Engine : public httplib::Server {
public:
    Engine(Descriptor listener, serve::Handlers handlers)
        : m_listener(std::move(listener)), m_handlers(std::move(handlers))
    {
        set_default_headers({{"Content-Security-Policy", m_handlers.policy},
                             {"Cache-Control", "no-store"},
                             {"Cross-Origin-Resource-Policy", "same-origin"},
                             {"Referrer-Policy", "same-origin"},
                             {"X-Content-Type-Options", "nosniff"}});
        set_pre_routing_handler([this](const auto& request, auto& response) { return screen(request, response); });
        const Handler answer = [this](const httplib::Request& request, httplib::Response& response) {
            fill_in(response, answer_safely(m_handlers, request_from(request)));
        };
        Get(".*", answer).Post(".*", answer).Put(".*", answer).Patch(".*", answer).Delete(".*", answer);
        Options(".*", answer);
        set_error_handler(Handler([](const httplib::Request& /*request*/, httplib::Response& response) {
            if (response.body.empty()) {
                fill_in(response, error_response(response.status, "the request is malformed, too large or too slow"));
            }
        }));
        m_acceptor = std::thread([this] { accept_connections(); });
    }

    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    ~Engine() override
    {
        m_stop.raise();
        m_acceptor.join();
    }

private:
    HandlerResponse screen(const httplib::Request& theirs, httplib::Response& response) const
    {
        const Request request = request_from(theirs);
        std::optional<Response> refusal = m_handlers.screen(request);
        refusal = refusal ? refusal : refuse_unbounded(request);
        if (refusal) {
            fill_in(response, *refusal);
        }
        return refusal ? HandlerResponse::Handled : HandlerResponse::Unhandled;
    }

    /// A template, because later versions of the library take the addresses as arguments.
    template <typename Self>
    static void converse(Self& self, BoundedStream& stream)
    {
        bool is_closed = false;
        const auto prepare = [&stream](httplib::Request& request) {
            simplify_request(request);
            stream.expect_body();
        };
        if constexpr (requires { self.process_request(stream, true, is_closed, nullptr); }) {
            self.process_request(stream, true, is_closed, prepare);
        } else {
            self.process_request(stream, "", 0, "", 0, true, is_closed, prepare);
        }
        stream.linger();
    }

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
            const auto attend = [this](Descriptor connection) {
                BoundedStream stream(connection.get(), m_stop);
                converse(*this, stream);
            };
            open.push_back(std::async(std::launch::async, attend, std::move(socket)));
        } catch (const std::system_error&) {
            return false;
        }
        return true;
    }

    Descriptor m_listener;
    serve::Handlers m_handlers;
    support::Flag m_stop;
    std::thread m_acceptor;
};

HttpServer::HttpServer(Descriptor listener, Handlers handlers)
{
    pthread_attr_t attributes{};
    ::pthread_attr_init(&attributes);
    ::pthread_attr_setstacksize(&attributes, k_thread_stack_bytes);
    ::pthread_setattr_default_np(&attributes);
    ::pthread_attr_destroy(&attributes);
    m_engine = std::make_unique<Engine>(std::move(listener), std::move(handlers));
}

HttpServer::~HttpServer() = default;

} // namespace lamarck::service::serve
