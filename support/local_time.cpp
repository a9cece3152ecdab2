#include "support/local_time.hpp"

#include "support/text.hpp"

#include <array>

namespace lamarck::support {
namespace {

constexpr std::time_t k_seconds_per_day = 86'400;

std::tm wall_clock_at(std::time_t moment)
{
    std::tm fields{};
    ::localtime_r(&moment, &fields);
    return fields;
}

/// A reading of the wall clock is handled as the number that it would be in UTC, where all days are equally long.
std::time_t reading_at(std::time_t moment)
{
    return moment + wall_clock_at(moment).tm_gmtoff;
}

/// The first moment after `now` at which the clock shows the reading or jumps over it; failing that, the last one.
std::time_t moment_of(std::time_t reading, std::time_t now)
{
    const auto by_offset_at = [&](std::time_t near) { return reading - wall_clock_at(near).tm_gmtoff; };
    const std::time_t before = by_offset_at(reading - k_seconds_per_day);
    const std::time_t after = by_offset_at(reading + k_seconds_per_day);
    if (reading_at(before) == reading && (before > now || reading_at(after) != reading)) {
        return before;
    }
    std::time_t moment = after;
    while (reading_at(moment) < reading) {
        ++moment;
    }
    return moment;
}

/// Seconds since midnight.
std::optional<std::time_t> parse_time_of_day(const std::string& text)
{
    if (text == "24:00") {
        return k_seconds_per_day;
    }
    for (const char* format : {"%H:%M", "%H:%M:%S", "%H.%M", "%I %p", "%I:%M %p"}) {
        std::tm fields{};
        const char* rest = ::strptime(text.c_str(), format, &fields);
        // `7:5` and `7.5` are more likely slips than five past.
        const std::size_t mark = text.find_first_of(":.");
        const bool has_whole_minutes =
            mark == std::string::npos || (mark + 2 < text.size() && is_digit(text[mark + 2]));
        if (rest != nullptr && *rest == '\0' && has_whole_minutes) {
            return (fields.tm_hour * 60 + fields.tm_min) * 60 + fields.tm_sec;
        }
    }
    return std::nullopt;
}

std::optional<std::time_t> parse_dated(std::tm date, std::string rest, std::time_t now)
{
    const int day = date.tm_mday;
    const std::time_t midnight = ::timegm(&date);
    const bool is_universal = rest.ends_with('z');
    rest = trim(std::string_view(rest).substr(0, rest.size() - (is_universal ? 1 : 0)));
    const auto seconds = parse_time_of_day(rest.substr(rest.starts_with('t') ? 1 : 0));
    if (!seconds || date.tm_mday != day) {
        return std::nullopt;
    }
    return is_universal ? midnight + *seconds : moment_of(midnight + *seconds, now);
}

std::string format_fields(const char* format, const std::tm& fields)
{
    std::array<char, 128> text{};
    return {text.data(), std::strftime(text.data(), text.size(), format, &fields)};
}

} // namespace

std::optional<std::time_t> parse_local_time(std::string_view text, std::time_t now)
{
    ::tzset();
    const std::string typed = to_lower(trim(text));
    std::tm fields{};
    if (const char* rest = ::strptime(typed.c_str(), "%Y-%m-%d", &fields)) {
        return parse_dated(fields, rest, now);
    }
    const char* after_weekday = ::strptime(typed.c_str(), "%a ", &fields);
    const auto seconds = parse_time_of_day(after_weekday != nullptr ? after_weekday : typed);
    for (std::time_t day = reading_at(now) / k_seconds_per_day; seconds; ++day) {
        constexpr int k_first_weekday = 4; // 1 January 1970 was a Thursday.
        const std::time_t moment = moment_of(day * k_seconds_per_day + *seconds, now);
        if (moment > now && (after_weekday == nullptr || (day + k_first_weekday) % 7 == fields.tm_wday)) {
            return moment;
        }
    }
    return std::nullopt;
}

std::string format_local_time(std::time_t moment)
{
    ::tzset();
    const std::tm fields = wall_clock_at(moment);
    return format_fields(fields.tm_sec == 0 ? "%a %F %R %Z" : "%a %F %T %Z", fields);
}

std::string format_universal_time(std::time_t moment)
{
    std::tm fields{};
    ::gmtime_r(&moment, &fields);
    return format_fields("%FT%TZ", fields);
}

} // namespace lamarck::support
