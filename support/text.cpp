#include "support/text.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

namespace lamarck::support {
namespace {

bool is_control(char c)
{
    return static_cast<unsigned char>(c) < 0x20 || c == 0x7F;
}

bool is_continuation_byte(char c)
{
    return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U;
}

/// The controls from U+0080 to U+009F, among them a one-character form of the terminal's escape sequence.
bool starts_with_wide_control(std::string_view text)
{
    return text.size() > 1 && text[0] == '\xC2' && (static_cast<unsigned char>(text[1]) & 0xE0U) == 0x80U;
}

/// Edit distance in which swapping two neighbours, the commonest slip, costs one.
std::size_t edit_distance(std::string_view a, std::string_view b)
{
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> previous(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
    }
    return row.back();
}

} // namespace

std::string_view trim(std::string_view text)
{
    while (!text.empty() && (is_space(text.front()) || text.starts_with(k_no_break_space))) {
        text.remove_prefix(is_space(text.front()) ? 1 : k_no_break_space.size());
    }
    while (!text.empty() && (is_space(text.back()) || text.ends_with(k_no_break_space))) {
        text.remove_suffix(is_space(text.back()) ? 1 : k_no_break_space.size());
    }
    return text;
}

std::string to_lower(std::string_view text)
{
    std::string result(text);
    for (char& c : result) {
        if (c >= 'A' && c <= 'Z') {
            c = static_cast<char>(c - 'A' + 'a');
        }
    }
    return result;
}

bool contains(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to)
{
    std::string result;
    for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result.append(text.substr(0, at)).append(to);
        text.remove_prefix(at + from.size());
    }
    return result.append(text);
}

std::vector<std::string> split_words(std::string_view text)
{
    std::vector<std::string> words;
    for (const auto* at = text.begin(); at != text.end();) {
        const auto* start = std::find_if_not(at, text.end(), is_space);
        at = std::find_if(start, text.end(), is_space);
        if (start != at) {
            words.emplace_back(start, at);
        }
    }
    return words;
}

std::vector<std::string_view> split_lines(std::string_view text)
{
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        const std::string_view line = text.substr(0, end);
        lines.push_back(line.ends_with('\r') ? line.substr(0, end - 1) : line);
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return lines;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator)
{
    std::string result;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        result.append(i == 0 ? "" : separator).append(parts[i]);
    }
    return result;
}

std::string count_of(std::size_t count, std::string_view noun)
{
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string in_quotes(std::string_view text)
{
    constexpr std::size_t k_longest = 160;
    std::size_t end = std::min(text.size(), k_longest);
    while (end > 0 && end < text.size() && is_continuation_byte(text[end])) {
        --end;
    }
    std::string result = "'";
    for (std::size_t i = 0; i < end; ++i) {
        const bool is_wide = starts_with_wide_control(text.substr(i));
        const char c = text[is_wide ? ++i : i];
        result +=
            is_wide || is_control(c) ? fmt::format("\\x{:02x}", static_cast<unsigned char>(c)) : std::string(1, c);
    }
    return result + (end < text.size() ? "...'" : "'");
}

std::string printable(std::string_view text)
{
    std::string result;
    for (; !text.empty(); text.remove_prefix(1)) {
        const bool is_wide = starts_with_wide_control(text);
        text.remove_prefix(is_wide || text.starts_with("\r\n") ? 1 : 0);
        const char c = text.front();
        result += is_wide || (is_control(c) && c != '\n' && c != '\t') ? '?' : c;
    }
    return result;
}

std::string_view tail(std::string_view text, std::size_t bytes)
{
    if (text.size() <= bytes) {
        return text;
    }
    text.remove_prefix(text.size() - bytes);
    for (int i = 0; i < 3 && !text.empty() && is_continuation_byte(text.front()); ++i) {
        text.remove_prefix(1);
    }
    const auto line_end = text.find('\n');
    return line_end != std::string_view::npos && line_end + 1 < text.size() ? text.substr(line_end + 1) : text;
}

std::optional<std::string> closest(std::string_view word, const std::vector<std::string>& candidates)
{
    constexpr std::size_t k_longest_compared = 100;
    const std::string typed = to_lower(word.substr(0, k_longest_compared));
    std::optional<std::string> best;
    std::size_t best_distance = std::max<std::size_t>(1, typed.size() / 3) + 1;
    for (const std::string& candidate : candidates) {
        const std::size_t distance = edit_distance(typed, to_lower(candidate.substr(0, k_longest_compared)));
        if (distance < best_distance) {
            best = candidate;
            best_distance = distance;
        }
    }
    return best;
}

std::string suggest(std::string_view word, const std::vector<std::string>& candidates)
{
    constexpr std::size_t k_most_listed = 20;
    if (const auto match = closest(word, candidates)) {
        return fmt::format("did you mean {}?", in_quotes(*match));
    }
    if (candidates.empty()) {
        return "none is defined, so remove it";
    }
    std::vector<std::string> listed = candidates;
    if (listed.size() > k_most_listed) {
        listed.resize(k_most_listed);
        listed.emplace_back("...");
    }
    return "use one of: " + join(listed, ", ");
}

bool is_plain_shell_word(std::string_view word)
{
    const auto is_plain = [](char c) { return is_name_part(c) || contains("-+.,/:@%=", std::string_view(&c, 1)); };
    return !word.empty() && std::all_of(word.begin(), word.end(), is_plain);
}

std::string shell_quote(std::string_view word)
{
    return is_plain_shell_word(word) ? std::string(word) : "'" + replace_all(word, "'", "'\\''") + "'";
}

std::string shell_join(std::vector<std::string> words)
{
    std::transform(words.begin(), words.end(), words.begin(), shell_quote);
    return join(words, " ");
}

} // namespace lamarck::support
