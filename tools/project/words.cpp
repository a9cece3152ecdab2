#include "tools/project/words.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace lamarck::tools::project {
namespace {

bool is_in_set(char c, std::string_view set)
{
    return set.find(c) != std::string_view::npos;
}

} // namespace

Words operator+(Words left, const Words& right)
{
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

char open_quote(std::string_view text)
{
    char quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\\' && quote != '\'') {
            ++at;
        } else if (text[at] == quote) {
            quote = 0;
        } else if (quote == 0 && is_in_set(text[at], "'\"")) {
            quote = text[at];
        }
    }
    return quote;
}

std::optional<Words> plain_words(std::string_view line)
{
    Words words;
    char quote = 0;
    bool is_between = true;
    // Trimming would also take an escaped space, or a no-break one, from the last word.
    const std::size_t end = line.find_last_not_of(" \t\r\n") + 1;
    for (std::size_t at = line.find_first_not_of(" \t\r\n"); at < end; ++at) {
        const char c = line[at];
        if (quote == 0 && is_in_set(c, " \t")) {
            is_between = true;
            continue;
        }
        if ((quote != '\'' && is_in_set(c, "$`")) ||
            (quote == 0 && (is_in_set(c, "|&;<>()*?[\n") || (is_between && is_in_set(c, "~#"))))) {
            return std::nullopt;
        }
        if (std::exchange(is_between, false)) {
            words.emplace_back();
        }
        const bool can_escape =
            at + 1 < line.size() && (quote == 0 || (quote == '"' && is_in_set(line[at + 1], "\"\\$`")));
        if (c == '\\' && can_escape) {
            words.back() += line[++at];
        } else if (c == quote || (quote == 0 && is_in_set(c, "'\""))) {
            quote = quote == 0 ? c : '\0';
        } else {
            words.back() += c;
        }
    }
    return quote == 0 ? std::optional(words) : std::nullopt;
}

Words option_words(std::string_view option, std::string_view text)
{
    if (auto words = plain_words(text)) {
        return std::move(*words);
    }
    throw support::InputError(fmt::format("{} cannot be {}: it holds shell syntax or an open quote; give the words "
                                          "themselves, or let your own shell expand them",
                                          option, support::in_quotes(text)));
}

std::string as_template(std::string_view text)
{
    return support::replace_all(support::replace_all(text, "{", "{{"), "}", "}}");
}

Words as_templates(Words words)
{
    std::transform(words.begin(), words.end(), words.begin(), as_template);
    return words;
}

std::string build_template(std::string_view line)
{
    constexpr std::string_view k_mark = "{flags}";
    const std::string text = support::replace_all(line, "{flags*}", k_mark);
    std::string result;
    std::size_t done = 0;
    for (auto at = text.find(k_mark); at != std::string::npos; at = text.find(k_mark, done)) {
        const std::size_t end = at + k_mark.size();
        const bool is_alone = open_quote(text.substr(0, at)) == 0 && (at == 0 || support::is_space(text[at - 1])) &&
                              (end == text.size() || is_in_set(text[end], " \t\n;&|)"));
        result += as_template(text.substr(done, at - done)) + (is_alone ? "{flags*}" : "{flags}");
        done = end;
    }
    return result + as_template(text.substr(done));
}

} // namespace lamarck::tools::project
