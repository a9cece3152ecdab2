#include "support/formats/json_parts.hpp"

#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::support {
namespace {

/// The position of the quote that closes the string at `start`, or of the line end or text end that comes first.
std::size_t end_of_string(std::string_view text, std::size_t start)
{
    std::size_t at = start + 1;
    while (at < text.size() && text[at] != '"' && text[at] != '\n') {
        at += text[at] == '\\' ? 2 : 1;
    }
    return std::min(at, text.size());
}

std::string with_nulls(std::string_view text)
{
    std::string result;
    for (std::size_t at = 0; at < text.size();) {
        std::size_t length = text[at] == '"' ? end_of_string(text, at) + 1 - at : 1;
        std::string_view part = text.substr(at, length);
        for (const std::string_view word : {"NaN", "-NaN", "Infinity", "-Infinity"}) {
            if (text.substr(at).starts_with(word)) {
                length = word.size();
                part = "null";
            }
        }
        result += part;
        at += length;
    }
    return result;
}

/// Finds where values end, and leaves what is within them to the parser.
class Splitter {
public:
    Splitter(std::string_view text, const std::string& source) : m_rest(text), m_source(source) {}

    JsonParts split(const std::vector<std::string>& long_keys)
    {
        skip_blanks();
        m_parts.head.set_origin({std::make_shared<const std::string>(m_source), m_line});
        expect('{');
        for (bool is_first = true; has_more('}', is_first); is_first = false) {
            const JsonPiece key = take_key();
            if (has_ended()) {
                break;
            }
            std::string name = *parse_for_head(key).as<std::string>();
            if (m_parts.long_key.empty() && std::count(long_keys.begin(), long_keys.end(), name) > 0) {
                m_parts.long_key = std::move(name);
                take_entries();
            } else if (const JsonPiece value = take_value(); !m_parts.was_cut) {
                m_parts.head.as<Json::Object>()->emplace_back(std::move(name), parse_for_head(value));
            }
        }
        if (skip_blanks(); !m_rest.empty()) {
            unexpected("the end of the file");
        }
        return std::move(m_parts);
    }

private:
    [[noreturn]] void refuse(std::string_view message) const
    {
        throw InputError(fmt::format("{}:{}: {}", m_source, m_line, message));
    }

    [[noreturn]] void unexpected(std::string_view wanted) const
    {
        refuse(fmt::format("not valid JSON: expected {}, found {}; check the commas, quotes and brackets here", wanted,
                           in_quotes(m_rest.substr(0, std::min(m_rest.find('\n'), std::size_t{40})))));
    }

    [[noreturn]] void refuse_size() const
    {
        refuse(fmt::format("more than the limit of {} in one entry, or beside the entries; check that it is the right "
                           "file, and that its brackets are closed",
                           format_bytes(k_max_json_piece_bytes)));
    }

    std::string_view advance(std::size_t count)
    {
        const std::string_view passed = m_rest.substr(0, count);
        m_line += static_cast<std::size_t>(std::count(passed.begin(), passed.end(), '\n'));
        m_rest.remove_prefix(passed.size());
        return passed;
    }

    static std::size_t comment_length(std::string_view text)
    {
        if (text.starts_with("/*")) {
            return std::min(text.find("*/", 2), text.size() - 2) + 2;
        }
        return text.starts_with("//") ? std::min(text.find('\n'), text.size()) : 0;
    }

    void skip_blanks()
    {
        do {
            advance(std::find_if_not(m_rest.begin(), m_rest.end(), is_space) - m_rest.begin());
        } while (!advance(comment_length(m_rest)).empty());
    }

    /// For places where more must follow.
    bool has_ended()
    {
        skip_blanks();
        m_parts.was_cut = m_parts.was_cut || m_rest.empty();
        return m_rest.empty();
    }

    bool accept(char symbol) { return !has_ended() && m_rest.front() == symbol && !advance(1).empty(); }

    void expect(char symbol)
    {
        if (!accept(symbol) && !has_ended()) {
            unexpected(in_quotes(std::string(1, symbol)));
        }
    }

    /// A comma before the bracket passes: it is there when an unfinished file was closed by hand.
    bool has_more(char closing, bool is_first)
    {
        if (accept(closing)) {
            return false;
        }
        if (!is_first) {
            expect(',');
        }
        return !accept(closing) && !has_ended();
    }

    JsonPiece take_key()
    {
        if (!m_rest.starts_with('"')) {
            unexpected("a key in double quotes");
        }
        const JsonPiece key = take_value();
        expect(':');
        return key;
    }

    /// Nothing if the text ends first.
    std::optional<std::size_t> value_length() const
    {
        const std::string_view text = m_rest.substr(0, k_max_json_piece_bytes);
        std::size_t depth = 0;
        for (std::size_t at = 0; at < text.size(); ++at) {
            const char c = text[at];
            if (depth == 0 && (c == ',' || c == '}' || c == ']' || is_space(c))) {
                return at;
            }
            if (c == '"') {
                at = end_of_string(text, at);
                if (at < text.size() && text[at] == '\n') {
                    // Let the parser report the unterminated string.
                    JsonPiece{text.substr(0, at + 1), m_line}.parse(m_source);
                }
                if (at < text.size() && depth == 0) {
                    return at + 1;
                }
            } else if (c == '{' || c == '[') {
                if (++depth > k_max_json_depth) {
                    refuse(fmt::format("nested more deeply than the limit of {} levels; flatten it", k_max_json_depth));
                }
            } else if ((c == '}' || c == ']') && --depth == 0) {
                return at + 1;
            } else if (c == '/') {
                at += std::max(comment_length(text.substr(at)), std::size_t{1}) - 1;
            }
        }
        if (text.size() < m_rest.size()) {
            refuse_size();
        }
        return std::nullopt;
    }

    JsonPiece take_value()
    {
        const auto length = value_length();
        m_parts.was_cut = m_parts.was_cut || !length;
        const std::size_t line = m_line;
        return {advance(length.value_or(m_rest.size())), line};
    }

    Json parse_for_head(const JsonPiece& piece)
    {
        // Each member also counts for its size in memory, which limits a flood of tiny ones.
        m_head_bytes += piece.text.size() + sizeof(Json);
        if (m_head_bytes > k_max_json_piece_bytes) {
            refuse_size();
        }
        return piece.parse(m_source);
    }

    void take_entries()
    {
        const bool is_list = accept('[');
        if (!is_list) {
            expect('{');
        }
        for (bool is_first = true; has_more(is_list ? ']' : '}', is_first); is_first = false) {
            const JsonPiece start{m_rest, m_line};
            if (!is_list) {
                take_key();
            }
            if (!has_ended() && !m_rest.starts_with('{')) {
                unexpected("an entry in curly brackets");
            }
            const JsonPiece entry = take_value();
            if (m_parts.was_cut) {
                m_parts.fragment = start;
                return;
            }
            if (m_parts.entries.size() == k_max_json_entries) {
                refuse(fmt::format("more than the limit of {} entries; split the file",
                                   with_separators(k_max_json_entries)));
            }
            m_parts.entries.push_back(entry);
        }
    }

    std::string_view m_rest;
    const std::string& m_source;
    std::size_t m_line = 1;
    std::size_t m_head_bytes = 0;
    JsonParts m_parts;
};

} // namespace

Json JsonPiece::parse(const std::string& source) const
{
    const bool is_plain = !contains(text, "NaN") && !contains(text, "Infinity");
    return is_plain ? parse_json(text, source, line) : parse_json(with_nulls(text), source, line);
}

JsonParts split_json(std::string_view text, const std::string& source, const std::vector<std::string>& long_keys)
{
    // A crash can leave a file padded with zeros.
    using namespace std::string_view_literals;
    return Splitter(text.substr(0, text.find_last_not_of("\0 \t\n"sv) + 1), source).split(long_keys);
}

} // namespace lamarck::support
