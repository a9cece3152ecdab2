// The only file that includes Boost.Beast.

#include "server/http_message.hpp"

#include "support/formats/gzip.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <charconv>
#include <limits>

#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <fmt/core.h>

namespace lamarck::server {
namespace http = boost::beast::http;
namespace {

constexpr std::size_t k_most_path_bytes = 1024;

/// A percent sign without two hexadecimal digits stands for itself.
std::string decode_percents(std::string_view text)
{
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view code = text.substr(at + 1, 2);
        unsigned char byte = 0;
        const bool is_escape = text[at] == '%' && code.size() == 2 &&
                               std::from_chars(code.data(), code.data() + 2, byte, 16).ptr == code.data() + 2;
        plain += is_escape ? static_cast<char>(byte) : text[at];
        at += is_escape ? 2 : 0;
    }
    return plain;
}

/// Removes the text up to and including the first `mark`, and returns the part before the mark.
std::string_view take_up_to(std::string_view& text, char mark)
{
    const std::string_view part = text.substr(0, text.find(mark));
    text.remove_prefix(std::min(text.size(), part.size() + 1));
    return part;
}

std::map<std::string, std::string> parse_query(std::string_view query)
{
    const std::string spaced = support::replace_all(query, "+", " ");
    std::map<std::string, std::string> values;
    for (std::string_view rest = spaced; !rest.empty();) {
        std::string_view value = take_up_to(rest, '&');
        if (const std::string_view key = take_up_to(value, '='); !key.empty()) {
            values.emplace(decode_percents(key), decode_percents(value));
        }
    }
    return values;
}

bool takes_gzip(const Request& request)
{
    const auto encodings = request.headers.find("accept-encoding");
    return encodings != request.headers.end() && support::contains(encodings->second, "gzip");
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

Request parse_head(std::string_view head)
{
    http::request_parser<http::empty_body> parser;
    parser.header_limit(k_most_head_bytes);
    // The token is checked before the body's length, so no limit applies here.
    parser.body_limit(std::numeric_limits<std::uint64_t>::max());
    boost::beast::error_code error;
    parser.put(boost::asio::buffer(head.data(), head.size()), error);
    if (error) {
        throw HttpError(400, "the request is malformed: " + error.message());
    }
    const auto& message = parser.get();
    std::string_view target(message.target().data(), message.target().size());
    const std::string_view path = take_up_to(target, '?');
    if (path.size() > k_most_path_bytes) {
        throw HttpError(414, "the path is too long");
    }
    Request request{std::string(message.method_string()), decode_percents(path), parse_query(target)};
    for (const auto& field : message) {
        const std::string name = support::to_lower(std::string(field.name_string()));
        if (const auto [known, is_new] = request.headers.try_emplace(name, field.value()); !is_new) {
            known->second += ", " + std::string(field.value());
        }
    }
    return request;
}

std::size_t body_length(const Request& request)
{
    if (request.headers.contains("transfer-encoding")) {
        throw HttpError(411, "send the body with a Content-Length, not in chunks");
    }
    if (request.headers.contains("content-encoding")) {
        throw HttpError(415, "send the body without a Content-Encoding");
    }
    const auto stated = request.headers.find("content-length");
    const auto length = support::parse_integer(stated == request.headers.end() ? "0" : stated->second);
    if (!length || *length < 0) {
        throw HttpError(400, "the Content-Length is no number of bytes");
    }
    if (static_cast<std::uint64_t>(*length) > k_most_body_bytes) {
        throw HttpError(413, fmt::format("a request's body may have {} bytes", k_most_body_bytes));
    }
    return static_cast<std::size_t>(*length);
}

std::string serialize_response(const Response& response, const Request& request)
{
    const std::string body = takes_gzip(request) ? support::gzip(response.body) : response.body;
    std::string text = fmt::format(
        "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nConnection: close\r\n", response.status,
        std::string(http::obsolete_reason(http::int_to_status(response.status))), response.type, body.size());
    text += takes_gzip(request) ? "Content-Encoding: gzip\r\n" : "";
    for (const auto& [name, value] : response.headers) {
        text += fmt::format("{}: {}\r\n", name, value);
    }
    return text + "\r\n" + (request.method == "HEAD" ? "" : body);
}

} // namespace lamarck::server
