#include "server/http_message.hpp"

#include "support/text.hpp"

#include <charconv>

namespace lamarck::server {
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

} // namespace

Response json_response(const support::Json& json, int status)
{
    return {status, "application/json", json.dump() + "\n"};
}

Response error_response(int status, const std::string& message)
{
    return json_response(support::Json::object({{"error", message}}), status);
}

Request make_request(std::string method, std::string_view target, const Headers& headers)
{
    const std::string_view path = take_up_to(target, '?');
    if (path.size() > k_most_path_bytes) {
        throw HttpError(414, "the path is too long");
    }
    Request request{std::move(method), decode_percents(path), parse_query(target)};
    for (const auto& [name, value] : headers) {
        if (const auto [known, is_new] = request.headers.try_emplace(support::to_lower(name), value); !is_new) {
            known->second += ", " + value;
        }
    }
    return request;
}

} // namespace lamarck::server
