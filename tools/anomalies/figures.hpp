#pragma once

#include "html/chart.hpp"
#include "tools/anomalies/wording.hpp"

/// The figures of the page. One that has nothing to show is empty. None grows with the number of tasks.
namespace lamarck::tools::anomalies {

/// Resources over time. Where tasks are too many to tell apart, a second chart shows a detail.
html::Html space_time_figures(const AnomalyReport& report);

html::Html histogram_figure(const AnomalyReport& report);

/// Durations over the usual ones by their start, and by the gap before them where that matters.
html::Html course_figures(const AnomalyReport& report);

/// Durations by size, for the groups that have a curve.
html::Html size_figure(const AnomalyReport& report);

/// Times since 1970 and the like are drawn from the first task on.
double time_origin(const traces::Trace& trace);
html::Axis time_axis(const traces::Trace& trace, double from, double to);

/// Draws the ends of the causes' stretches.
void mark_stretches(html::Chart& chart, const AnomalyReport& report);

} // namespace lamarck::tools::anomalies
