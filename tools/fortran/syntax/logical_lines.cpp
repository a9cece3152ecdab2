#include "tools/fortran/syntax/logical_lines.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace lamarck::tools::fortran {

namespace {

using support::is_digit;
using support::is_space;

constexpr std::size_t k_none = std::string_view::npos;

bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool is_word_part(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '$';
}

template <typename Test>
std::size_t skip(std::string_view text, std::size_t at, Test test)
{
    while (at < text.size() && test(text[at])) {
        ++at;
    }
    return at;
}

/// The end of an operator such as `.and.` that starts at `at`, or zero.
std::size_t dotted_end(std::string_view text, std::size_t at)
{
    const std::size_t end = skip(text, at + 1, is_letter);
    return text[at] == '.' && end > at + 1 && end < text.size() && text[end] == '.' ? end + 1 : 0;
}

std::size_t scan_number(std::string_view text, std::size_t at, Token& token)
{
    token.kind = Token::Kind::integer;
    at = skip(text, at, is_digit);
    if (at < text.size() && text[at] == '.' && dotted_end(text, at) == 0) {
        token.kind = Token::Kind::real;
        at = skip(text, at + 1, is_digit);
    }
    if (at + 1 < text.size() && std::string_view("edqEDQ").find(text[at]) != k_none) {
        const std::size_t digits = at + (text[at + 1] == '+' || text[at + 1] == '-' ? 2 : 1);
        if (digits < text.size() && is_digit(text[digits])) {
            token.kind = Token::Kind::real;
            at = skip(text, digits, is_digit);
        }
    }
    return at < text.size() && text[at] == '_' ? skip(text, at, is_word_part) : at;
}

std::size_t scan_string(std::string_view text, std::size_t at, Token& token)
{
    token.kind = Token::Kind::string;
    const char quote = text[at];
    for (++at; at < text.size(); ++at) {
        if (text[at] == quote && (++at == text.size() || text[at] != quote)) {
            break;
        }
        token.text += text[at];
    }
    return at;
}

std::size_t scan_token(std::string_view text, std::size_t at, Token& token)
{
    static constexpr std::array<std::string_view, 7> k_pairs{"=>", "==", "/=", "<=", ">=", "**", "//"};
    const char c = text[at];
    if (c == '\'' || c == '"') {
        return scan_string(text, at, token);
    }
    if (is_digit(c) || (c == '.' && at + 1 < text.size() && is_digit(text[at + 1]))) {
        return scan_number(text, at, token);
    }
    if (is_word_part(c)) {
        token.kind = Token::Kind::name;
        return skip(text, at, is_word_part);
    }
    if (const std::size_t end = dotted_end(text, at)) {
        return end;
    }
    return at + (std::ranges::find(k_pairs, text.substr(at, 2)) != k_pairs.end() ? 2 : 1);
}

std::string modern_spelling(std::string text)
{
    static constexpr std::array<std::pair<std::string_view, std::string_view>, 6> k_relations{
        {{".eq.", "=="}, {".ne.", "/="}, {".lt.", "<"}, {".le.", "<="}, {".gt.", ">"}, {".ge.", ">="}}};
    for (const auto& [old, modern] : k_relations) {
        if (text == old) {
            return std::string(modern);
        }
    }
    return text;
}

/// `offsets` gives the place in the file of each character of `text`.
std::vector<Token> tokens_of(std::string_view text, const std::vector<std::size_t>& offsets)
{
    std::vector<Token> tokens;
    for (std::size_t at = skip(text, 0, is_space); at < text.size();) {
        Token& token = tokens.emplace_back();
        const std::size_t end = scan_token(text, at, token);
        if (token.kind != Token::Kind::string) {
            token.text = modern_spelling(support::to_lower(text.substr(at, end - at)));
        }
        token.span = {offsets[at], offsets[end - 1] + 1};
        at = skip(text, end, is_space);
    }
    return tokens;
}

/// `comment` follows a `!`. OpenMP and OpenACC start with `$`, the vendors' directives with a word and `$`.
bool is_directive(std::string_view comment)
{
    const std::string start = support::to_lower(comment.substr(0, 5));
    return start.starts_with("$omp") || start.starts_with("$acc") || start.starts_with("$ ") ||
           start.starts_with("$\t") || start.starts_with("$&") || start.starts_with("dir$") ||
           start.starts_with("dec$") || start.starts_with("gcc$") || start.starts_with("ibm*");
}

/// `$omp` and its like in lower case, or `$` for conditional code.
std::string sentinel_of(std::string_view directive)
{
    return support::to_lower(directive.substr(0, is_letter(directive[1]) ? 4 : 1));
}

void drop_comment(std::string& directive)
{
    char quote = 0;
    std::size_t end = 0;
    for (std::size_t at = 0; at < directive.size() && (quote != 0 || directive[at] != '!'); ++at) {
        const char c = directive[at];
        if (c == '\'' || c == '"') {
            quote = quote == 0 ? c : (quote == c ? '\0' : quote);
        }
        end = is_space(c) ? end : at + 1;
    }
    directive.resize(end);
}

class Splitter {
public:
    explicit Splitter(std::string_view bytes) : m_bytes(bytes), m_at(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0) {}

    std::vector<LogicalLine> run()
    {
        while (m_at < m_bytes.size()) {
            next_line();
            read_line();
        }
        if (m_is_continued || m_in_c_comment) {
            throw SyntaxError{m_line, "the file ends within a statement or comment"};
        }
        return std::move(m_logical_lines);
    }

private:
    void next_line()
    {
        m_begin = m_at;
        const std::size_t end = std::min(m_bytes.find('\n', m_at), m_bytes.size());
        m_text = m_bytes.substr(m_at, end - m_at);
        if (m_text.ends_with('\r')) {
            m_text.remove_suffix(1);
        }
        m_at = end + 1;
        ++m_line;
    }

    void read_line()
    {
        const std::size_t first = skip(m_text, 0, is_space);
        if (first == m_text.size()) {
            return;
        }
        if (m_in_c_comment) {
            read_code(first);
        } else if (m_text[first] == '#') {
            read_preprocessor_line(first + 1);
        } else if (m_text[first] != '!') {
            read_code(m_is_continued && m_text[first] == '&' ? first + 1 : 0);
        } else if (is_directive(m_text.substr(first + 1))) {
            read_directive(m_text.substr(first + 1));
        }
    }

    void read_directive(std::string_view text)
    {
        const std::string sentinel = sentinel_of(text);
        if (m_open_directive != k_none && sentinel_of(m_logical_lines[m_open_directive].text) == sentinel) {
            LogicalLine& open = m_logical_lines[m_open_directive];
            const std::string_view rest = support::trim(text.substr(sentinel.size()));
            open.text.pop_back();
            open.text += rest.starts_with('&') ? std::string(rest.substr(1)) : " " + std::string(rest);
            open.span.end = m_begin + m_text.size();
            open.last_line = m_line;
        } else {
            m_open_directive = m_logical_lines.size();
            add_non_code(LogicalLine::Kind::directive, std::string(text));
        }
        std::string& joined = m_logical_lines[m_open_directive].text;
        drop_comment(joined);
        m_open_directive = joined.ends_with('&') ? m_open_directive : k_none;
    }

    void read_preprocessor_line(std::size_t from)
    {
        std::string text(m_text.substr(from));
        while (text.ends_with('\\') && m_at < m_bytes.size()) {
            text.pop_back();
            next_line();
            text += m_text;
        }
        add_non_code(LogicalLine::Kind::preprocessor, std::move(text));
    }

    void add_non_code(LogicalLine::Kind kind, std::string text)
    {
        m_open.is_interrupted = !m_open.text.empty();
        const Span span{m_begin, m_begin + m_text.size()};
        m_logical_lines.push_back(
            {.kind = kind, .text = std::move(text), .span = span, .line = m_line, .last_line = m_line});
    }

    bool continues_at(std::size_t at) const
    {
        const std::size_t rest = skip(m_text, at + 1, is_space);
        return m_text[at] == '&' && (rest == m_text.size() || (m_quote == 0 && m_text[rest] == '!'));
    }

    void read_code(std::size_t at)
    {
        if (m_is_continued && at == 0) {
            append(m_quote == 0 ? ' ' : '\n', at);
        }
        m_open_directive = k_none;
        m_is_continued = false;
        for (; at < m_text.size() && !m_is_continued; ++at) {
            const char c = m_text[at];
            if (m_in_c_comment) {
                m_in_c_comment = m_text.substr(at, 2) != "*/";
                at += m_in_c_comment ? 0 : 1;
            } else if (continues_at(at)) {
                m_is_continued = true;
            } else if (m_quote != 0 || c == '\'' || c == '"') {
                m_quote = m_quote == 0 ? c : (m_quote == c ? '\0' : m_quote);
                append(c, at);
            } else if (c == '!') {
                break;
            } else if (c == ';') {
                finish();
            } else if (m_text.substr(at, 2) == "/*" && m_text.substr(at, 3) != "/*(") {
                add_non_code(LogicalLine::Kind::preprocessor, "");
                m_in_c_comment = true;
                ++at;
            } else {
                append(c, at);
            }
        }
        if (!m_is_continued) {
            finish();
        }
    }

    void append(char c, std::size_t column)
    {
        if (m_open.text.empty()) {
            if (is_space(c)) {
                return;
            }
            m_open.line = m_line;
        }
        m_open.text += c;
        m_offsets.push_back(m_begin + column);
    }

    void finish()
    {
        if (m_quote != 0) {
            throw SyntaxError{m_line, "a string is not closed"};
        }
        if (!m_open.text.empty()) {
            m_open.last_line = m_line;
            m_open.tokens = tokens_of(m_open.text, m_offsets);
            m_logical_lines.push_back(std::exchange(m_open, {}));
            m_offsets.clear();
        }
    }

    std::string_view m_bytes;
    std::size_t m_at;
    std::string_view m_text;
    std::size_t m_begin = 0;
    std::size_t m_line = 0;

    LogicalLine m_open;
    std::vector<std::size_t> m_offsets;
    char m_quote = 0;
    bool m_is_continued = false;
    bool m_in_c_comment = false;
    /// The directive that awaits its next line.
    std::size_t m_open_directive = k_none;
    std::vector<LogicalLine> m_logical_lines;
};

} // namespace

std::vector<LogicalLine> split_logical_lines(std::string_view bytes)
{
    if (bytes.find('\0') != k_none) {
        throw SyntaxError{0, "it holds zero bytes, as UTF-16 does; save it as UTF-8"};
    }
    if (bytes.find('\n') == k_none && std::ranges::count(bytes, '\r') > 1) {
        throw SyntaxError{0, "its lines end in bare carriage returns; save it with LF or CRLF"};
    }
    return Splitter(bytes).run();
}

std::vector<std::string> words_in(std::string_view text)
{
    std::vector<std::string> words;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (is_letter(text[at]) || text[at] == '_') {
            const std::size_t end = skip(text, at, is_word_part);
            words.push_back(support::to_lower(text.substr(at, end - at)));
            at = end;
        }
    }
    return words;
}

} // namespace lamarck::tools::fortran
