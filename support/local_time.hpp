#pragma once

#include <ctime>
#include <optional>
#include <string>
#include <string_view>

/// Local times, in the zone given by TZ or else the system's.
namespace lamarck::support {

/// The moment meant by `07:00`, `7am`, `mon 07:00`, `2031-03-30 07:00` or `2031-03-30T05:00:00Z`. Without a date it is
/// the next such time after `now`; with one it may be past. A time that daylight saving skips is the moment of the
/// jump, and one that comes twice is the first still to come.
std::optional<std::time_t> parse_local_time(std::string_view text, std::time_t now);

/// `Sun 2031-03-30 07:00 CEST`, with seconds where there are any.
std::string format_local_time(std::time_t moment);

/// `2031-03-30T05:00:00Z`.
std::string format_universal_time(std::time_t moment);

} // namespace lamarck::support
