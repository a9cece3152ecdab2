#pragma once

#include "tools/anomalies/traces/trace.hpp"

#include <filesystem>
#include <map>

namespace lamarck::support {
class LineStream;
}

namespace lamarck::tools::anomalies::traces {

/// What a column of a plain CSV can hold.
enum class Role : std::uint8_t { type, resource, kind, node, start, end, duration };

/// In the order of the enumeration.
const std::vector<std::string>& role_names();

constexpr std::string_view k_any_work = "auto";

struct ReadOptions {
    /// The column with the tasks' sizes. If it is empty or k_any_work, those with the usual names are read.
    std::string work;
    std::map<Role, std::string> columns; ///< The headings of a plain CSV that override the usual ones.
};

/// Tells the format from the content. A trace that is cut short is read up to the cut, and has a warning.
/// Throws InputError that names the line, also if there is no task.
Trace read_trace(const std::filesystem::path& file, const ReadOptions& options = {});
Trace read_trace(support::LineStream& lines, const ReadOptions& options = {});

} // namespace lamarck::tools::anomalies::traces
