#include "support/numbers.hpp"

#include "support/quantity.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include <fmt/core.h>

namespace lamarck::support {
namespace {

template <typename Number>
std::optional<Number> parse_whole(std::string_view text)
{
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

struct Quantity {
    std::optional<double> amount;
    std::string unit;
};

/// Takes a number and the letters after it off the front of `text`.
Quantity take_quantity(std::string_view& text)
{
    const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
    const auto amount = parse_whole<double>(text.substr(0, digits));
    text = trim(text.substr(digits));
    const std::size_t letters = std::min(text.find_first_of("0123456789. "), text.size());
    std::string unit = to_lower(text.substr(0, letters));
    text = trim(text.substr(letters));
    return {amount, std::move(unit)};
}

std::optional<double> seconds_per(std::string_view unit)
{
    return unit == "d" ? 86400 : unit_factor(unit == "m" ? "min" : unit, "s");
}

/// Only the full h:m:s form, since batch systems disagree on what two fields mean.
std::optional<double> parse_clock(std::string_view text)
{
    const auto first = text.find(':');
    const auto last = text.rfind(':');
    if (first == last) {
        return std::nullopt;
    }
    const auto hours = parse_whole<unsigned>(text.substr(0, first));
    const auto minutes = parse_whole<unsigned>(text.substr(first + 1, last - first - 1));
    const auto seconds = parse_whole<unsigned>(text.substr(last + 1));
    return hours && minutes && seconds ? std::optional(*hours * 3600.0 + *minutes * 60.0 + *seconds) : std::nullopt;
}

} // namespace

std::optional<std::int64_t> parse_integer(std::string_view text)
{
    return parse_whole<std::int64_t>(text);
}

std::optional<double> parse_real(std::string_view text)
{
    if (const auto value = parse_whole<double>(text)) {
        return value;
    }
    const auto exponent = text.find_first_of("dD");
    if (exponent == std::string_view::npos) {
        return std::nullopt;
    }
    std::string respelt(text);
    respelt[exponent] = 'e';
    return parse_whole<double>(respelt);
}

std::string format_real(double value)
{
    std::string text = fmt::format("{}", value);
    return text.find_first_of(".en") == std::string::npos ? text + ".0" : text;
}

double round_to_digits(double value, int digits)
{
    std::array<char, 40> text{};
    const auto written = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific, digits - 1);
    std::from_chars(text.data(), written.ptr, value);
    return value;
}

double without_rounding_error(double value)
{
    // Six zeros before the last digits are no accident.
    const double rounded = round_to_digits(value, 8);
    return std::isfinite(value) && rounded == round_to_digits(value, 14) ? rounded : value;
}

std::optional<double> parse_duration(std::string_view text)
{
    text = trim(text);
    if (contains(text, ":")) {
        return parse_clock(text);
    }
    // Not parse_real, to which `1d2` is Fortran for 100.
    if (const auto plain = parse_whole<double>(text)) {
        return std::isfinite(*plain) && *plain >= 0 ? plain : std::nullopt;
    }
    std::optional<double> total;
    while (!text.empty()) {
        const Quantity part = take_quantity(text);
        const auto factor = seconds_per(part.unit);
        if (!part.amount || !factor) {
            return std::nullopt;
        }
        total = total.value_or(0) + *part.amount * *factor;
    }
    return total;
}

std::string format_duration(double seconds)
{
    if (seconds < 10) {
        return fmt::format("{:.2g}s", seconds);
    }
    const auto whole = std::llround(std::min(seconds, 1e15));
    if (whole < 60) {
        return fmt::format("{}s", whole);
    }
    return whole < 3600 ? fmt::format("{}m{:02}s", whole / 60, whole % 60)
                        : fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
}

std::optional<std::uint64_t> parse_bytes(std::string_view text)
{
    text = trim(text);
    const Quantity size = take_quantity(text);
    if (!size.amount || !text.empty()) {
        return std::nullopt;
    }
    double bytes = *size.amount;
    if (!size.unit.empty() && size.unit != "b") {
        const auto power = std::string_view("kmgt").find(size.unit.front());
        const std::string rest = size.unit.substr(1);
        if (power == std::string_view::npos || !(rest.empty() || rest == "b" || rest == "ib")) {
            return std::nullopt;
        }
        bytes = std::ldexp(bytes, 10 * static_cast<int>(power + 1));
    }
    return bytes < 1e18 ? std::optional(static_cast<std::uint64_t>(bytes)) : std::nullopt;
}

std::string format_bytes(std::uint64_t bytes)
{
    constexpr std::array<std::string_view, 5> k_units{"B", "KiB", "MiB", "GiB", "TiB"};
    auto amount = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < k_units.size(); ++unit) {
        amount /= 1024;
    }
    return fmt::format("{:.4g} {}", amount, k_units.at(unit));
}

std::string with_separators(std::uint64_t count)
{
    return count < 1000 ? std::to_string(count) : fmt::format("{},{:03}", with_separators(count / 1000), count % 1000);
}

} // namespace lamarck::support
