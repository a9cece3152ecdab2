#pragma once

#include "support/formats/json.hpp"

#include <map>
#include <stdexcept>

/// HTTP requests and responses, as the handlers see them.
namespace lamarck::server {

using Headers = std::vector<std::pair<std::string, std::string>>;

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
    Headers headers;
};

Response json_response(const support::Json& json, int status = 200);
Response error_response(int status, const std::string& message);

/// Becomes a response with that status. An InputError becomes 400, and any other exception 500.
class HttpError : public std::runtime_error {
public:
    HttpError(int code, const std::string& message) : std::runtime_error(message), status(code) {}
    int status;
};

/// A request without its body. `target` is the path and the query as they were sent. Throws HttpError.
Request make_request(std::string method, std::string_view target, const Headers& headers);

} // namespace lamarck::server
