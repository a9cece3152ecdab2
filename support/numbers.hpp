#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// Numbers and units as text. Parsers take the whole text or nothing, so `1,5` is never read as 1.
namespace lamarck::support {

std::optional<std::int64_t> parse_integer(std::string_view text);

/// Also reads `nan`, `inf`, a leading plus and Fortran's `1.5D+02`.
std::optional<double> parse_real(std::string_view text);

/// The shortest text that reads back as the same double, always recognisable as a real: `2.0`, `1e-05`.
std::string format_real(double value);

/// `value` rounded to that many significant decimal digits.
double round_to_digits(double value, int digits);

/// 0.3 for 0.30000000000000004, as arithmetic on a grid of reals leaves it.
double without_rounding_error(double value);

/// Seconds from `90`, `1.5s`, `250ms`, `10m`, `1h30m`, `2d` or `01:30:00`.
std::optional<double> parse_duration(std::string_view text);

/// `0.25s`, `42s`, `3m05s`, `7h20m`.
std::string format_duration(double seconds);

/// Bytes from `4096`, `512K`, `1.5G`, `2GiB` or `100 MB`. Every unit is a power of 1024.
std::optional<std::uint64_t> parse_bytes(std::string_view text);
std::string format_bytes(std::uint64_t bytes);

/// `86,058`.
std::string with_separators(std::uint64_t count);

} // namespace lamarck::support
