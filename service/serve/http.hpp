#pragma once

#include "support/descriptor.hpp"
#include "support/formats/json.hpp"

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>

/// HTTP on loopback, with bounds on what a client can cost. cpp-httplib parses and formats, behind one source file.
namespace lamarck::service::serve {

constexpr std::size_t k_most_head_bytes = 16U << 10U;
constexpr std::size_t k_most_body_bytes = 8U << 10U;
constexpr std::size_t k_most_connections = 128;
constexpr double k_request_seconds = 5;

struct Request {
    std::string method;
    std::string path;
    std::map<std::string, std::string> query;
    std::map<std::string, std::string> headers; ///< By lower-case name. Repeated ones are joined with commas.
    std::string body;
};

struct Response {
    int status = 200;
    std::string type;
    std::string body;
    std::vector<std::pair<std::string, std::string>> headers{};
};

Response json_response(const support::Json& json, int status = 200);
Response error_response(int status, const std::string& message);

/// Becomes the answer with that status. An InputError becomes 400, and any other exception 500.
class Refusal : public std::runtime_error {
public:
    Refusal(int code, const std::string& message) : std::runtime_error(message), status(code) {}
    int status;
};

struct Handlers {
    /// Sees each request before its body is read, and may answer it.
    std::function<std::optional<Response>(const Request&)> screen;
    std::function<Response(const Request&)> answer;
    std::string policy; ///< The Content-Security-Policy of every answer.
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
    class Engine;
    std::unique_ptr<Engine> m_engine;
};

} // namespace lamarck::service::serve
