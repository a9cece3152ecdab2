// The only file that includes Boost.Asio and Boost.Beast.

#include "server/http.hpp"

#include "support/error.hpp"
#include "support/formats/gzip.hpp"
#include "support/text.hpp"

#include <array>
#include <atomic>
#include <limits>
#include <thread>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <fmt/core.h>

namespace lamarck::server {
namespace asio = boost::asio;
namespace http = boost::beast::http;
using namespace std::chrono_literals;
using support::Descriptor;
namespace {

using Socket = asio::ip::tcp::socket;
using ErrorCode = boost::system::error_code;

constexpr std::size_t k_most_head_bytes = 16U << 10U;
constexpr std::size_t k_most_body_bytes = 8U << 10U;
constexpr std::size_t k_most_connections = 128;
constexpr std::size_t k_handler_threads = 16;
constexpr auto k_request_time = 5s;
constexpr auto k_response_time = 60s;
constexpr auto k_linger_time = 1s;
constexpr auto k_accept_retry_time = 50ms;

/// Turns an exception into an error response.
std::optional<Response> guarded(const std::function<std::optional<Response>()>& work)
{
    try {
        return work();
    } catch (const HttpError& refusal) {
        return error_response(refusal.status, refusal.what());
    } catch (const support::InputError& error) {
        return error_response(400, error.what());
    } catch (const std::exception& error) {
        return error_response(500, error.what());
    }
}

/// One request and its response. It lives for as long as an operation on it is pending.
class Connection : public std::enable_shared_from_this<Connection> {
public:
    Connection(Socket socket, const Handlers& handlers, asio::thread_pool& pool, std::atomic<std::size_t>& open)
        : m_socket(std::move(socket)), m_timer(m_socket.get_executor()), m_handlers(handlers), m_pool(pool),
          m_open(open)
    {
        ++m_open;
    }

    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;
    ~Connection() { --m_open; }

    void start()
    {
        m_parser.header_limit(k_most_head_bytes);
        // The token is checked before the body's length.
        m_parser.body_limit(std::numeric_limits<std::uint64_t>::max());
        shut_down_after(k_request_time, SHUT_RD);
        http::async_read_header(m_socket, m_buffer, m_parser, then(&Connection::on_head));
    }

private:
    std::function<void(ErrorCode, std::size_t)> then(void (Connection::*next)(ErrorCode))
    {
        return [self = shared_from_this(), next](ErrorCode error, std::size_t /*bytes*/) { (*self.*next)(error); };
    }

    /// Ends the pending operation with an error then. Unlike closing, it can leave the way back open for a response.
    void shut_down_after(std::chrono::seconds time, int direction)
    {
        m_timer.expires_after(time);
        m_timer.async_wait([weak = weak_from_this(), direction](ErrorCode error) {
            if (const auto self = weak.lock(); self && !error) {
                ::shutdown(self->m_socket.native_handle(), direction);
            }
        });
    }

    void on_head(ErrorCode error)
    {
        // Browsers open connections in advance, and would take an error response for the answer to their next request.
        if (!m_parser.got_some()) {
            return;
        }
        if (error) {
            return on_body(error);
        }
        if (const auto refusal = guarded([this] { return check_head(); })) {
            return respond(*refusal);
        }
        if (m_request.headers.contains("expect")) {
            constexpr std::string_view k_continue = "HTTP/1.1 100 Continue\r\n\r\n";
            asio::write(m_socket, asio::buffer(k_continue.data(), k_continue.size()), error);
        }
        http::async_read(m_socket, m_buffer, m_parser, then(&Connection::on_body));
    }

    std::optional<Response> check_head()
    {
        const auto& message = m_parser.get();
        Headers headers;
        for (const auto& field : message) {
            headers.emplace_back(field.name_string(), field.value());
        }
        m_request = make_request(std::string(message.method_string()), std::string(message.target()), headers);
        if (auto refusal = m_handlers.authorize(m_request)) {
            return refusal;
        }
        if (m_request.headers.contains("transfer-encoding")) {
            return error_response(411, "send the body with a Content-Length, not in chunks");
        }
        if (m_request.headers.contains("content-encoding")) {
            return error_response(415, "send the body without a Content-Encoding");
        }
        if (m_parser.content_length().value_or(0) > k_most_body_bytes) {
            return error_response(413, fmt::format("a request's body may have {} bytes", k_most_body_bytes));
        }
        return std::nullopt;
    }

    void on_body(ErrorCode error)
    {
        if (error) {
            return respond(error_response(400, "the request is malformed, too large or too slow: " + error.message()));
        }
        m_request.body = m_parser.get().body();
        asio::post(m_pool, [self = shared_from_this()]() mutable {
            Connection& connection = *self;
            connection.prepare(guarded([&] { return connection.m_handlers.handle(connection.m_request); }).value());
            // It is moved, so that the socket is also closed on the thread that uses it.
            asio::post(connection.m_socket.get_executor(), [last = std::move(self)] { last->send(); });
        });
    }

    void respond(const Response& response)
    {
        prepare(response);
        send();
    }

    void prepare(const Response& response)
    {
        const bool is_compressed = support::contains(m_request.headers["accept-encoding"], "gzip");
        m_response.result(response.status);
        m_response.body() = is_compressed ? support::gzip(response.body) : response.body;
        m_response.content_length(m_response.body().size());
        Headers headers{{"Content-Type", response.type},
                        {"Connection", "close"},
                        {"Content-Security-Policy", m_handlers.policy},
                        {"Cache-Control", "no-store"},
                        {"Cross-Origin-Resource-Policy", "same-origin"},
                        {"Referrer-Policy", "same-origin"},
                        {"X-Content-Type-Options", "nosniff"}};
        headers.insert(headers.end(), response.headers.begin(), response.headers.end());
        if (is_compressed) {
            headers.emplace_back("Content-Encoding", "gzip");
        }
        for (const auto& [name, value] : headers) {
            m_response.insert(name, value);
        }
        if (m_request.method == "HEAD") {
            m_response.body().clear();
        }
    }

    void send()
    {
        shut_down_after(k_response_time, SHUT_RDWR);
        http::async_write(m_socket, m_response, then(&Connection::on_sent));
    }

    /// Closing with unread input would reset the connection, and the client might lose the response.
    void on_sent(ErrorCode error)
    {
        ::shutdown(m_socket.native_handle(), SHUT_WR);
        shut_down_after(k_linger_time, SHUT_RDWR);
        discard_input(error);
    }

    void discard_input(ErrorCode error)
    {
        if (!error) {
            m_socket.async_read_some(asio::buffer(m_discarded), then(&Connection::discard_input));
        }
    }

    Socket m_socket;
    asio::steady_timer m_timer;
    const Handlers& m_handlers;
    asio::thread_pool& m_pool;
    std::atomic<std::size_t>& m_open;
    boost::beast::flat_buffer m_buffer;
    http::request_parser<http::string_body> m_parser;
    Request m_request;
    http::response<http::string_body> m_response;
    std::array<char, k_most_head_bytes> m_discarded{};
};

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

/// One thread does all reading and writing, and the pool runs the handlers.
class HttpServer::Impl {
public:
    Impl(Descriptor listener, Handlers handlers)
        : m_handlers(std::move(handlers)), m_listener(m_context, asio::ip::tcp::v4(), listener.release())
    {
        accept_connections();
        m_thread = std::thread([this] { m_context.run(); });
    }

    Impl(const Impl&) = delete;
    Impl& operator=(const Impl&) = delete;

    ~Impl()
    {
        m_context.stop();
        m_thread.join();
    }

private:
    void accept_connections()
    {
        const std::function<void(ErrorCode)> again = [this](ErrorCode /*error*/) { accept_connections(); };
        while (m_open < k_most_connections) {
            // Asio's own accept would let the searches that we start inherit the socket.
            const int socket = ::accept4(m_listener.native_handle(), nullptr, nullptr, SOCK_CLOEXEC);
            if (socket < 0 && errno == EAGAIN) {
                return m_listener.async_wait(Socket::wait_read, again);
            }
            if (socket < 0) {
                break;
            }
            std::make_shared<Connection>(Socket(m_context, asio::ip::tcp::v4(), socket), m_handlers, m_pool, m_open)
                ->start();
        }
        m_retry.expires_after(k_accept_retry_time);
        m_retry.async_wait(again);
    }

    // The pool and the context hold connections, which refer to the members above them.
    Handlers m_handlers;
    std::atomic<std::size_t> m_open = 0;
    asio::io_context m_context;
    asio::thread_pool m_pool{k_handler_threads};
    asio::ip::tcp::acceptor m_listener;
    asio::steady_timer m_retry{m_context};
    std::thread m_thread;
};

HttpServer::HttpServer(Descriptor listener, Handlers handlers)
    : m_impl(std::make_unique<Impl>(std::move(listener), std::move(handlers)))
{
}

HttpServer::~HttpServer() = default;

} // namespace lamarck::server
