#pragma once

#include "tools/predict/input/sheet.hpp"

namespace lamarck::tools::predict {

/// A sheet with the roles of its columns.
struct Layout {
    Sheet sheet;
    std::size_t kernel = 0;
    std::optional<std::size_t> platform;
    std::optional<std::size_t> time;
    std::optional<std::size_t> power;
    std::optional<std::size_t> repetition; ///< Nothing if it only numbers the rows.
    std::vector<std::size_t> unassigned;   ///< Those that may be keys or counters.

    /// False for a table of features that hold on every platform.
    bool has_platforms() const { return platform || !sheet.platform.empty(); }
    const std::string& platform_of(const support::CsvRow& row) const
    {
        return platform ? row.cells[*platform] : sheet.platform;
    }
};

/// The position of the name that means a time, or a power: one such word alone, or else beside others. Throws
/// InputError that starts with `place` if that leaves several.
std::optional<std::size_t> find_time_name(const std::vector<std::string>& names, const std::string& place);
std::optional<std::size_t> find_power_name(const std::vector<std::string>& names, const std::string& place);

/// What turns a column's values into seconds or watts, if its name ends in a unit.
std::optional<double> unit_in_name(std::string_view name);

/// One layout, or one for each platform if the table has their times side by side. Times without a platform are those
/// of the platform that the file is named for. Throws InputError.
std::vector<Layout> layouts_of(Sheet sheet, const InputHints& hints);

} // namespace lamarck::tools::predict
