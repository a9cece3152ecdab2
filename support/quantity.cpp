#include "support/quantity.hpp"

#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace lamarck::support {
namespace {

using Factor = std::pair<std::string_view, double>;

// The files of the benchmark hub say "miliseconds".
constexpr std::array k_prefixes{
    Factor{"", 1},        Factor{"n", 1e-9},    Factor{"u", 1e-6},     Factor{"µ", 1e-6},     Factor{"μ", 1e-6},
    Factor{"m", 1e-3},    Factor{"nano", 1e-9}, Factor{"micro", 1e-6}, Factor{"milli", 1e-3}, Factor{"mili", 1e-3},
    Factor{"Ki", 0x1p10}, Factor{"Mi", 0x1p20}, Factor{"Gi", 0x1p30},  Factor{"Ti", 0x1p40},  Factor{"k", 1e3},
    Factor{"K", 1e3},     Factor{"M", 1e6},     Factor{"G", 1e9},      Factor{"T", 1e12},     Factor{"P", 1e15}};

constexpr std::array k_long_times{Factor{"min", 60}, Factor{"mins", 60},   Factor{"minute", 60}, Factor{"minutes", 60},
                                  Factor{"h", 3600}, Factor{"hour", 3600}, Factor{"hours", 3600}};

/// Empty if the name is no unit with the factor 1.
std::string dimension_of(std::string_view name, double prefix)
{
    const std::string lower = to_lower(name);
    if (prefix <= 1 && is_among(lower, {"s", "sec", "secs", "second", "seconds"})) {
        return "s";
    }
    if (is_among(name, {"J", "W", "Hz"})) {
        return std::string(name);
    }
    const std::size_t slash = std::min(lower.find('/'), lower.size());
    const std::string_view amount = std::string_view(lower).substr(0, slash);
    const bool is_rate = is_among(std::string_view(lower).substr(slash), {"/s", "/sec"});
    if (prefix < 1 || (slash < lower.size() && !is_rate)) {
        return "";
    }
    if (name.substr(0, slash) == "B" || is_among(amount, {"byte", "bytes"})) {
        return is_rate ? "B/s" : "B";
    }
    if (is_among(amount, {"flop", "flops", "lup", "lups", "op", "ops"})) {
        const bool is_plural = amount.ends_with('s');
        return std::string(amount.substr(0, amount.size() - (is_plural ? 1 : 0))) + (is_rate || is_plural ? "/s" : "");
    }
    return is_rate && prefix > 1 ? std::string(amount) + "/s" : "";
}

std::size_t end_of_plain_number(std::string_view text, std::size_t start)
{
    const std::size_t whole = std::min(text.find_first_not_of("0123456789", start), text.size());
    const bool has_fraction = whole > start && whole + 1 < text.size() && (text[whole] == '.' || text[whole] == ',') &&
                              is_digit(text[whole + 1]);
    return has_fraction ? std::min(text.find_first_not_of("0123456789", whole + 1), text.size()) : whole;
}

double plain_number(std::string_view digits)
{
    return parse_real(replace_all(digits, ",", ".")).value_or(0);
}

/// A colon and two digits, from `:00` to `:59`.
bool starts_with_sixtieths(std::string_view text)
{
    return text.size() >= 3 && text[0] == ':' && is_digit(text[1]) && text[1] < '6' && is_digit(text[2]) &&
           (text.size() == 3 || !is_digit(text[3]));
}

std::optional<PrintedDuration> leading_clock(std::string_view text)
{
    PrintedDuration clock{0, std::min(text.find_first_not_of("0123456789"), text.size())};
    clock.seconds = plain_number(text.substr(0, clock.length));
    int colons = 0;
    for (std::string_view rest; colons < 2 && starts_with_sixtieths(rest = text.substr(clock.length)); ++colons) {
        const std::size_t end = rest.size() > 3 && rest[3] == '.' ? end_of_plain_number(rest, 1) : 3;
        clock = {60 * clock.seconds + plain_number(rest.substr(1, end - 1)), clock.length + end};
    }
    return colons > 0 ? std::optional(clock) : std::nullopt;
}

/// Headings, unlike programs, spell times and watts in any letter case.
std::optional<Unit> find_written_unit(std::string_view name)
{
    std::string lower = to_lower(trim(name));
    if (lower.ends_with('w')) {
        lower.back() = 'W';
    }
    auto unit = find_unit(trim(name));
    return unit ? unit : find_unit(lower);
}

} // namespace

std::optional<Unit> find_unit(std::string_view name)
{
    for (const auto& [word, seconds] : k_long_times) {
        if (name == word) {
            return Unit{std::string(name), "s", seconds};
        }
    }
    for (const auto& [prefix, factor] : k_prefixes) {
        if (name.starts_with(prefix)) {
            if (std::string dimension = dimension_of(name.substr(prefix.size()), factor); !dimension.empty()) {
                return Unit{std::string(name), std::move(dimension), factor};
            }
        }
    }
    return std::nullopt;
}

std::string unit_symbol(std::string_view unit)
{
    constexpr std::array k_symbols{Factor{"ns", 1e-9}, Factor{"µs", 1e-6}, Factor{"ms", 1e-3},
                                   Factor{"s", 1},     Factor{"min", 60},  Factor{"h", 3600}};
    const auto known = find_written_unit(unit);
    for (const auto& [symbol, seconds] : k_symbols) {
        if (known && known->dimension == "s" && known->factor == seconds) {
            return std::string(symbol);
        }
    }
    return std::string(trim(unit));
}

std::optional<double> unit_factor(std::string_view from, std::string_view to)
{
    const auto given = find_written_unit(from);
    const auto wanted = find_written_unit(to);
    if (!given || !wanted || given->dimension != wanted->dimension) {
        // Only their letter case tells bits from bytes.
        const bool are_alike = to_lower(from) == to_lower(to) && contains(from, "B") == contains(to, "B");
        return are_alike ? std::optional(1.0) : std::nullopt;
    }
    // 1e-6 / 1e-3 is not quite 1e-3.
    const double factor = given->factor / wanted->factor;
    return given->dimension == "s" ? round_to_digits(factor, 15) : factor;
}

std::optional<Unit> unit_ending(std::string_view heading)
{
    heading = trim(heading);
    const bool is_bracketed = heading.ends_with(')') || heading.ends_with(']');
    heading.remove_suffix(is_bracketed ? 1 : 0);
    const std::string_view last = heading.substr(heading.find_last_of(is_bracketed ? "([" : " _-/") + 1);
    const std::vector<std::string> words = words_of_name(last);
    const auto whole = find_written_unit(last);
    auto unit = whole || is_bracketed || words.empty() ? whole : find_written_unit(words.back());
    // Outside brackets, `min` is more likely a minimum, and `h` a height.
    const bool is_doubtful = unit && !is_bracketed && is_among(unit->name, {"min", "h"});
    return unit && !is_doubtful && is_among(unit->dimension, {"s", "W"}) ? unit : std::nullopt;
}

std::vector<std::string> words_of_name(std::string_view name)
{
    std::string spaced;
    char before = ' ';
    for (const char c : name) {
        spaced += before >= 'a' && before <= 'z' && c >= 'A' && c <= 'Z' ? " " : "";
        spaced += is_name_part(c) && c != '_' ? c : ' ';
        before = c;
    }
    return split_words(to_lower(spaced));
}

std::optional<PrintedUnit> leading_unit(std::string_view text)
{
    constexpr std::size_t k_longest_unit = 16;
    std::size_t start = text.find_first_not_of(" \t");
    if (start == std::string_view::npos) {
        return std::nullopt;
    }
    const char closer = text[start] == '(' ? ')' : text[start] == '[' ? ']' : '\0';
    start += closer != 0 ? 1 : 0;
    std::size_t end = start;
    while (end < text.size() && end - start < k_longest_unit && (is_name_part(text[end]) || text[end] == '/')) {
        ++end;
    }
    // In `1.5 s=3` and `1.5 h: 2` the letter names the next number.
    const std::string_view next = trim(text.substr(end, 2));
    if (end == start || is_digit(text[start]) || next.starts_with('=') || (next.starts_with(':') && start > 0) ||
        (closer != 0 && !next.starts_with(closer))) {
        return std::nullopt;
    }
    auto unit = find_unit(text.substr(start, end - start));
    return unit ? std::optional(PrintedUnit{std::move(*unit), end + (closer != 0 ? 1 : 0)}) : std::nullopt;
}

std::optional<PrintedDuration> leading_duration(std::string_view text)
{
    constexpr std::array k_parts{Factor{"h", 3600}, Factor{"min", 60}, Factor{"m", 60}, Factor{"sec", 1},
                                 Factor{"s", 1}};
    if (text.empty() || !is_digit(text.front())) {
        return std::nullopt;
    }
    PrintedDuration duration;
    int parts = 0;
    std::size_t start = 0;
    for (const auto& [name, seconds] : k_parts) {
        const std::size_t digits = end_of_plain_number(text, start);
        const std::size_t end = digits + name.size();
        if (digits > start && text.substr(digits).starts_with(name) &&
            (end == text.size() || !is_name_start(text[end]))) {
            duration = {duration.seconds + seconds * plain_number(text.substr(start, digits - start)), end};
            start = end + (text.substr(end).starts_with(' ') ? 1 : 0);
            ++parts;
        }
    }
    return parts > 1 ? duration : leading_clock(text);
}

} // namespace lamarck::support
