#pragma once

#include "support/input/line_stream.hpp"
#include "tools/anomalies/traces/builder.hpp"
#include "tools/anomalies/traces/read.hpp"

/// The reader of each format, in a source file of its own. They throw like read_trace.
namespace lamarck::tools::anomalies::traces {

void read_paje(support::LineStream& lines, TraceBuilder& builder);
void read_chrome(support::LineStream& lines, TraceBuilder& builder);
void read_task_table(support::LineStream& lines, const std::map<Role, std::string>& columns, TraceBuilder& builder);

/// The rows of pj_dump, under StarVZ's header or none.
void read_state_rows(support::LineStream& lines, TraceBuilder& builder);

/// The format pj_dump or starvz, if the line is StarVZ's header or clearly a row of pj_dump.
std::optional<Format> state_format_of(std::string_view line);

} // namespace lamarck::tools::anomalies::traces
