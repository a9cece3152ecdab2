#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Small string helpers. None of them depends on the locale.
namespace lamarck::support {

constexpr std::string_view k_no_break_space = "\xC2\xA0";

template <typename Words = std::initializer_list<std::string_view>>
bool is_among(std::string_view word, const Words& words)
{
    return std::find(words.begin(), words.end(), word) != words.end();
}

constexpr bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

constexpr bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/// Bytes outside ASCII count as letters, so that names may be written in any script.
constexpr bool is_name_start(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

constexpr bool is_name_part(char c)
{
    return is_name_start(c) || is_digit(c);
}

/// Without white space at either end; no-break spaces count as white space.
std::string_view trim(std::string_view text);
std::string to_lower(std::string_view text);
bool contains(std::string_view text, std::string_view part);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

std::vector<std::string> split_words(std::string_view text);

/// The lines of `text`, without their LF or CRLF. The views point into `text`.
std::vector<std::string_view> split_lines(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// "1 trial", "2 trials".
std::string count_of(std::size_t count, std::string_view noun);

/// `text` in single quotes for a message: shortened if long, with control characters made visible.
std::string in_quotes(std::string_view text);

/// `text` with control characters other than line feed and tab replaced, so that it cannot steer a terminal.
std::string printable(std::string_view text);

/// At most the last `bytes` bytes of `text`, starting at a line's beginning where there is one.
std::string_view tail(std::string_view text, std::size_t bytes);

/// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string> closest(std::string_view word, const std::vector<std::string>& candidates);

/// The remedy for an unknown word: "did you mean 'x'?" or "use one of: a, b, c".
std::string suggest(std::string_view word, const std::vector<std::string>& candidates);

/// True if a POSIX shell takes `word` literally without quotes.
bool is_plain_shell_word(std::string_view word);

/// `word` as a POSIX shell would need it typed.
std::string shell_quote(std::string_view word);

/// The words joined by spaces, each quoted.
std::string shell_join(std::vector<std::string> words);

} // namespace lamarck::support
