#pragma once

#include "problems/units.hpp"

/// What the name of a column says about it.
namespace lamarck::problems {

struct Heading {
    std::string label;                  ///< The cell without a mark.
    std::string name;                   ///< Also without a unit in brackets.
    std::string unit;                   ///< As unit_symbol spells it.
    std::optional<Direction> direction; ///< SPL Conqueror's tables mark their objectives with `$<` or `$>`.
};

Heading parse_heading(std::string_view cell);

/// For names like `runtime_ms` or `GFLOP/s`, whether less or more is better. Nothing if it names no usual measure.
std::optional<Direction> direction_by_name(std::string_view name);

/// By its mark, else by its unit, else by its name.
std::optional<Direction> direction_of(const Heading& heading);

/// Whether the name stands for a duration.
bool names_time(std::string_view name);

/// Whether it is that of a whole run, like `Runtime` or `wall_time_ms`, and not that of a part or a build.
bool names_run_time(std::string_view name);

/// The unit of time that a name like `time_ms` or `seconds` ends with; else empty.
std::string unit_in_name(std::string_view name);

std::string unit_mismatch_message(const std::string& metric, const std::string& found, const std::string& wanted);

/// The declared units, and those of what the stages measure, as far as the problem's files are still there.
Units known_units(const Problem& problem, const Units& printed = {});

/// An integer in place of a whole real.
Value whole_if_possible(Value value);

} // namespace lamarck::problems
