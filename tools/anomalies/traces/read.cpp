#include "tools/anomalies/traces/read.hpp"

#include "support/error.hpp"
#include "support/text.hpp"
#include "tools/anomalies/traces/formats.hpp"

#include <fmt/core.h>

namespace lamarck::tools::anomalies::traces {
namespace {

constexpr std::size_t k_lines_for_format = 50;

bool starts_like_json(std::string_view text)
{
    const std::string_view rest = support::trim(text.substr(text.empty() ? 0 : 1));
    return (text.starts_with('{') || text.starts_with('[')) &&
           (rest.empty() || rest.find_first_of(text.starts_with('{') ? "\"}" : "{]") == 0);
}

Format format_of(std::string_view start)
{
    if (starts_like_json(support::trim(start))) {
        return Format::chrome;
    }
    std::size_t seen = 0;
    for (std::string_view line : support::split_lines(start)) {
        line = support::trim(line);
        if (line.starts_with('%') && support::trim(line.substr(1)).starts_with("EventDef")) {
            return Format::paje;
        }
        if (const auto format = state_format_of(line)) {
            return *format;
        }
        if (!line.empty() && !line.starts_with('#') && ++seen == k_lines_for_format) {
            break;
        }
    }
    return Format::csv;
}

} // namespace

std::string name_of(Format format)
{
    constexpr std::array k_names{"paje", "pj_dump", "starvz", "chrome", "csv", "database"};
    return k_names.at(static_cast<std::size_t>(format));
}

const std::vector<std::string>& role_names()
{
    static const std::vector<std::string> k_names{"type", "resource", "kind", "node", "start", "end", "duration"};
    return k_names;
}

Trace read_trace(const std::filesystem::path& file, const ReadOptions& options)
{
    support::LineStream lines(file, k_max_trace_bytes);
    return read_trace(lines, options);
}

Trace read_trace(support::LineStream& lines, const ReadOptions& options)
{
    const Format format = format_of(lines.start());
    if (format != Format::csv && !options.columns.empty()) {
        throw support::InputError(fmt::format("{}: --column is for a plain CSV, and this is a {} trace; leave it out",
                                              lines.name(), name_of(format)));
    }
    TraceBuilder builder(lines.name(), format, options.work);
    if (format == Format::paje) {
        read_paje(lines, builder);
    } else if (format == Format::chrome) {
        read_chrome(lines, builder);
    } else if (format == Format::csv) {
        read_task_table(lines, options.columns, builder);
    } else {
        read_state_rows(lines, builder);
    }
    return builder.finish();
}

} // namespace lamarck::tools::anomalies::traces
