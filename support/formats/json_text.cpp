// Json to and from text: the only file that includes nlohmann_json.

#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/formats/json.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <streambuf>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace lamarck::support {
namespace {

using LibraryJson = nlohmann::ordered_json;

/// Serves the text to the parser and tells how many lines it has taken.
class LineCountingBuffer : public std::streambuf {
public:
    LineCountingBuffer(std::string_view text, std::size_t first_line) : m_text(text), m_line(first_line)
    {
        setg(m_text.data(), m_text.data(), m_text.data() + m_text.size());
    }

    std::size_t line()
    {
        // The parser looks one character past a number, and that may be the line's end.
        const auto taken = static_cast<std::size_t>(gptr() - eback());
        for (; m_counted + 1 < taken; ++m_counted) {
            m_line += m_text[m_counted] == '\n' ? 1 : 0;
        }
        return m_line;
    }

private:
    std::string m_text;
    std::size_t m_counted = 0;
    std::size_t m_line;
};

std::string syntax_remedy(std::string_view reason, std::string_view last_read)
{
    if (contains(reason, "; expected end of input")) {
        return "the outermost value is complete before this: remove what follows it, or a closing bracket too many";
    }
    if (contains(reason, "unexpected '}'") || contains(reason, "unexpected ']'")) {
        return "look for a comma too many, or a missing value, before this bracket";
    }
    if (contains(reason, "end of input")) {
        return "the text ends too early: complete it and close every bracket";
    }
    if (contains(reason, "UTF-8")) {
        return "save the file as UTF-8";
    }
    if (contains(reason, "backslash")) {
        return "write each backslash in a string twice";
    }
    if (last_read.ends_with('\'') || last_read.ends_with('\xE2')) {
        return "strings take straight double quotes";
    }
    if (last_read.ends_with('\xC2')) {
        return "a no-break space or a similar sign stands here, as pasting leaves them; type a plain space instead";
    }
    if (last_read.ends_with(';')) {
        return "put commas between values, and write decimals with a point";
    }
    if (contains(reason, "invalid literal")) {
        return "put text in double quotes, write true, false and null in lower case, and start comments with //";
    }
    return "check the commas, quotes and brackets here, and write decimals with a point";
}

/// Builds a Json from the parser's events. The names of the methods are the library's.
class Builder {
public:
    Builder(LineCountingBuffer& buffer, const std::string& source)
        : m_buffer(buffer), m_source(std::make_shared<const std::string>(source))
    {
    }

    Json take() { return std::move(m_root); }

    bool null() { return add(Json()); }
    bool boolean(bool value) { return add(value); }
    bool number_integer(std::int64_t value) { return add(value); }
    bool string(std::string& text) { return add(std::move(text)); }
    static bool binary(LibraryJson::binary_t& /*bytes*/) { return false; }
    bool start_array(std::size_t /*size*/) { return open(Json::Array()); }
    bool start_object(std::size_t /*size*/) { return open(Json::Object()); }
    bool end_array() { return close(); }
    bool end_object() { return close(); }

    bool number_unsigned(std::uint64_t value)
    {
        const bool fits = value <= static_cast<std::uint64_t>(std::numeric_limits<std::int64_t>::max());
        return fits ? add(value) : add(std::to_string(value));
    }

    /// An integer that is too long stays a text, and so keeps its digits.
    bool number_float(double value, const std::string& text)
    {
        return text.find_first_of(".eE") == std::string::npos ? add(text) : add(value);
    }

    bool key(std::string& name)
    {
        if (!m_open.back().keys.insert(name).second) {
            refuse(fmt::format("the key {} appears twice in one object; keep one of them", in_quotes(name)));
        }
        m_open.back().key = std::move(name);
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& last_read, const LibraryJson::exception& error)
    {
        std::string_view reason = error.what();
        const auto dash = reason.find(" - ");
        reason.remove_prefix(dash == std::string_view::npos ? reason.find(']') + 2 : dash + 3);
        // The parser stops at the first byte of a character that it does not expect.
        const std::string spaced = replace_all(replace_all(last_read, "<U+000A>", " "), "<U+0009>", " ");
        std::string_view near = tail(spaced, 40);
        near.remove_suffix(is_valid_utf8(near) ? 0 : 1);
        refuse(fmt::format("not valid JSON near {}: {}; {}", in_quotes(join(split_words(near), " ")),
                           reason.substr(0, std::min(reason.find("; last read"), std::size_t{160})),
                           syntax_remedy(reason, last_read)));
    }

private:
    struct Container {
        Json value;
        std::string key;
        std::set<std::string> keys;
    };

    [[noreturn]] void refuse(std::string_view message)
    {
        throw InputError(fmt::format("{}:{}: {}", *m_source, m_buffer.line(), message));
    }

    Json located(Json value)
    {
        if (++m_values > k_max_json_values) {
            refuse(fmt::format("more than the limit of {} values; use a range in place of a long list",
                               k_max_json_values));
        }
        value.set_origin({m_source, m_buffer.line()});
        return value;
    }

    bool add(Json value) { return attach(located(std::move(value))); }

    bool attach(Json value)
    {
        if (m_open.empty()) {
            m_root = std::move(value);
        } else if (auto* items = m_open.back().value.as<Json::Array>()) {
            items->push_back(std::move(value));
        } else {
            m_open.back().value.as<Json::Object>()->emplace_back(std::move(m_open.back().key), std::move(value));
        }
        return true;
    }

    bool open(Json container)
    {
        if (m_open.size() == k_max_json_depth) {
            refuse(fmt::format("nested more deeply than the limit of {} levels; flatten it", k_max_json_depth));
        }
        m_open.push_back({located(std::move(container)), {}, {}});
        return true;
    }

    bool close()
    {
        Json finished = std::move(m_open.back().value);
        m_open.pop_back();
        return attach(std::move(finished));
    }

    LineCountingBuffer& m_buffer;
    std::shared_ptr<const std::string> m_source;
    std::vector<Container> m_open;
    std::size_t m_values = 0;
    Json m_root;
};

struct ToLibraryJson {
    LibraryJson operator()(std::monostate /*null*/) const { return nullptr; }

    LibraryJson operator()(const Json::Array& items) const
    {
        LibraryJson result = LibraryJson::array();
        for (const Json& item : items) {
            result.push_back(std::visit(*this, item.content()));
        }
        return result;
    }

    LibraryJson operator()(const Json::Object& members) const
    {
        // Appending directly skips the library's search for the key, which is quadratic over an object.
        LibraryJson::object_t result;
        result.reserve(members.size());
        for (const auto& [key, value] : members) {
            result.emplace_back(key, std::visit(*this, value.content()));
        }
        return result;
    }

    template <typename Scalar>
    LibraryJson operator()(const Scalar& value) const
    {
        return value;
    }
};

std::string print(const Json& value, int indent)
{
    return std::visit(ToLibraryJson(), value.content()).dump(indent, ' ', false, LibraryJson::error_handler_t::replace);
}

} // namespace

std::string Json::dump() const
{
    return print(*this, -1);
}

std::string Json::pretty() const
{
    return print(*this, 2);
}

Json parse_json(std::string_view text, const std::string& source, std::size_t first_line)
{
    // The library takes a zero byte for the end of the text, and would ignore what follows it.
    if (const auto zero = text.find('\0'); zero != std::string_view::npos) {
        const auto lines = static_cast<std::size_t>(std::count(text.begin(), text.begin() + zero, '\n'));
        throw InputError(fmt::format("{}:{}: holds a zero byte; save it as plain text", source, first_line + lines));
    }
    LineCountingBuffer buffer(text, first_line);
    std::istream stream(&buffer);
    Builder builder(buffer, source);
    LibraryJson::sax_parse(stream, &builder, LibraryJson::input_format_t::json, /*strict=*/true,
                           /*ignore_comments=*/true);
    return builder.take();
}

} // namespace lamarck::support
