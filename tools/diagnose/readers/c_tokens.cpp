#include "tools/diagnose/readers/c_tokens.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::tools::diagnose {
namespace {

std::size_t length_through(std::string_view rest, std::string_view end, std::size_t from)
{
    const std::size_t at = rest.find(end, from);
    return at == std::string_view::npos ? rest.size() : at + end.size();
}

/// Up to a quote or line end that no backslash escapes. A quote is included.
std::size_t escaped_length(std::string_view rest, char end)
{
    std::size_t at = 1;
    while (at < rest.size() && rest[at] != end && rest[at] != '\n') {
        if (end == '\n' && rest.starts_with('#') && rest.substr(at).starts_with("/*")) {
            at = length_through(rest, "*/", at + 2);
        } else {
            at += rest.substr(at).starts_with("\\\r\n") ? 3 : rest[at] == '\\' ? 2 : 1;
        }
    }
    return std::min(at < rest.size() && rest[at] != '\n' ? at + 1 : at, rest.size());
}

std::size_t word_length(std::string_view rest)
{
    const bool is_number = support::is_digit(rest[0]);
    std::size_t at = 1;
    while (at < rest.size() &&
           (support::is_name_part(rest[at]) || (is_number && (rest[at] == '.' || rest[at] == '\'')))) {
        ++at;
    }
    if (at <= 3 && rest.substr(at - 1).starts_with("R\"")) {
        const std::string_view delimiter = rest.substr(at + 1, 16);
        return length_through(rest, fmt::format("){}\"", delimiter.substr(0, delimiter.find('('))), at);
    }
    return at;
}

std::size_t c_token_length(std::string_view rest)
{
    if (rest.starts_with("/*")) {
        return length_through(rest, "*/", 2);
    }
    if (rest.starts_with("//") || rest.starts_with('#')) {
        return escaped_length(rest, '\n');
    }
    if (rest.starts_with('"') || rest.starts_with('\'')) {
        return escaped_length(rest, rest[0]);
    }
    if (support::is_name_part(rest[0])) {
        return word_length(rest);
    }
    constexpr std::string_view k_pairs = " ++ -- += -= *= /= %= &= |= ^= == != <= >= << >> && || -> :: ";
    const bool is_pair =
        rest.size() > 1 && rest[0] != ' ' && support::contains(k_pairs, fmt::format(" {} ", rest.substr(0, 2)));
    return is_pair ? 2 : 1;
}

/// Follows `#if`, `#else` and `#endif`.
class Branches {
public:
    bool is_taken() const { return m_open.empty() || m_open.back() == State::taken; }

    void follow(std::string_view directive)
    {
        directive = support::trim(directive.substr(1));
        if (directive.starts_with("if")) {
            const bool is_off = directive == "if 0" || directive.starts_with("if 0 ");
            m_open.push_back(!is_taken() ? State::over : is_off ? State::waiting : State::taken);
        } else if (!m_open.empty() && directive.starts_with("el")) {
            m_open.back() = m_open.back() == State::waiting ? State::taken : State::over;
        } else if (!m_open.empty() && directive.starts_with("endif")) {
            m_open.pop_back();
        }
    }

private:
    enum class State { taken, waiting, over };
    std::vector<State> m_open;
};

void match_brackets(std::vector<CToken>& tokens, const std::string& file)
{
    const auto refuse = [&](const CToken& token, std::string_view fault) {
        throw support::InputError(
            fmt::format("{}:{}: this {} {}", file, token.line, support::in_quotes(token.text), fault));
    };
    std::vector<std::size_t> open;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const char first = tokens[at].text[0];
        if (const std::size_t kind = std::string_view(")]}").find(first); kind != std::string_view::npos) {
            if (open.empty() || tokens[open.back()].text[0] != "([{"[kind]) {
                refuse(tokens[at], "closes nothing");
            }
            tokens[open.back()].last = at;
            open.pop_back();
        } else if (first == '(' || first == '[' || first == '{') {
            open.push_back(at);
        }
        if (open.size() > k_max_c_nesting) {
            refuse(tokens[at], "is nested too deeply");
        }
    }
    if (!open.empty()) {
        refuse(tokens[open.back()], "is never closed");
    }
}

} // namespace

bool CToken::is_name() const
{
    return support::is_name_start(text[0]);
}

std::vector<CToken> read_c_tokens(std::string_view source, const std::string& file)
{
    std::vector<CToken> tokens;
    Branches branches;
    source.remove_prefix(source.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    for (std::size_t line = 1; !source.empty();) {
        const std::string_view text = source.substr(0, support::is_space(source[0]) ? 1 : c_token_length(source));
        if (text.starts_with('#')) {
            branches.follow(text);
        } else if (branches.is_taken() && !support::is_space(text[0]) && !text.starts_with("//") &&
                   !text.starts_with("/*")) {
            tokens.push_back({text, line, tokens.size()});
        }
        line += std::count(text.begin(), text.end(), '\n');
        source.remove_prefix(text.size());
    }
    match_brackets(tokens, file);
    return tokens;
}

} // namespace lamarck::tools::diagnose
