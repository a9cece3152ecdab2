#pragma once

#include "support/formats/json.hpp"

#include <map>
#include <stdexcept>

/// HTTP requests and responses: parsing and serialising.
namespace lamarck::server {

constexpr std::size_t k_most_head_bytes = 16U << 10U;
constexpr std::size_t k_most_body_bytes = 8U << 10U;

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
    std::vector<std::pair<std::string, std::string>> headers;
};

Response json_response(const support::Json& json, int status = 200);
Response error_response(int status, const std::string& message);

/// Becomes a response with that status. An InputError becomes 400, and any other exception 500.
class HttpError : public std::runtime_error {
public:
    HttpError(int code, const std::string& message) : std::runtime_error(message), status(code) {}
    int status;
};

/// Parses the request line and the headers, including the empty line after them. Throws HttpError.
Request parse_head(std::string_view head);

/// How many bytes follow the head. Throws HttpError for a body that is too long, or whose true length is not stated.
std::size_t body_length(const Request& request);

/// The response as it is sent, with `Connection: close`.
std::string serialize_response(const Response& response, const Request& request);

} // namespace lamarck::server
