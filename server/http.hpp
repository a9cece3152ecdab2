#pragma once

#include "server/http_message.hpp"
#include "support/descriptor.hpp"

#include <cstdint>
#include <functional>
#include <memory>

/// An HTTP server on the loopback interface, with limits on the time and memory that a client can use.
namespace lamarck::server {

struct Handlers {
    /// Called before the body is read. If it returns a response, the request is refused with that.
    std::function<std::optional<Response>(const Request&)> authorize;
    std::function<Response(const Request&)> handle;
    std::string policy; ///< The Content-Security-Policy of every response.
};

/// Listens on 127.0.0.1; port 0 is any free one. Nothing if the port is taken. Throws Failure.
std::optional<support::Descriptor> listen_on_loopback(std::uint16_t port);
std::uint16_t port_of(const support::Descriptor& listener);

/// Answers one request for each connection, on threads of its own, from construction to destruction.
class HttpServer {
public:
    HttpServer(support::Descriptor listener, Handlers handlers);
    HttpServer(const HttpServer&) = delete;
    HttpServer& operator=(const HttpServer&) = delete;
    ~HttpServer();

private:
    class Impl;
    std::unique_ptr<Impl> m_impl;
};

} // namespace lamarck::server
