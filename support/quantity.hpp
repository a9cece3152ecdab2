#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Numbers with units, as programs print them.
namespace lamarck::support {

struct Unit {
    std::string name;      ///< As it was printed.
    std::string dimension; ///< The unit with the factor 1, such as `s` or `B/s`.
    double factor = 1;
};

/// Times, bytes, flops, hertz, joules, watts and rates like `Mop/s`. `kB` is 1000 bytes and `KiB` 1024.
std::optional<Unit> find_unit(std::string_view name);

/// `ms` for `Milliseconds`, and likewise for other units of time. Others stay as they are.
std::string unit_symbol(std::string_view unit);

/// What a figure in one unit is multiplied by to give it in the other. Nothing unless they measure the same.
std::optional<double> unit_factor(std::string_view from, std::string_view to);

/// The unit of time or power with which a heading like `Time (ms)`, `StartMs` or `power_mW` ends.
std::optional<Unit> unit_ending(std::string_view heading);

/// The words of a name, in lower case: `ElapsedTime` gives `elapsed` and `time`.
std::vector<std::string> words_of_name(std::string_view name);

struct PrintedUnit {
    Unit unit;
    std::size_t length = 0; ///< With the blanks before it, and the brackets around it.
};

/// The unit with which the text after a number starts.
std::optional<PrintedUnit> leading_unit(std::string_view text);

struct PrintedDuration {
    double seconds = 0;
    std::size_t length = 0;
};

/// One in several parts with which the text starts: `1m2.5s`, `1h 2min 3s`, `1:02.50` or `1:02:03`.
std::optional<PrintedDuration> leading_duration(std::string_view text);

} // namespace lamarck::support
