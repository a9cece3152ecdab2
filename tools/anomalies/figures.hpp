#pragma once

#include "html/chart.hpp"
#include "tools/anomalies/wording.hpp"

/// The figures of the page. One that has nothing to show is empty. None grows with the number of tasks.
namespace lamarck::tools::anomalies {

/// Resources over time. Where tasks are too many to tell apart, a second chart shows a detail.
html::Html space_time_figures(const AnomalyReport& report);

html::Html histogram_figure(const AnomalyReport& report);

/// Relative durations against the start time, and against the idle gap before a task if a warm-up was found.
html::Html time_series_figures(const AnomalyReport& report);

/// Durations by size, for the groups that have a curve.
html::Html size_figure(const AnomalyReport& report);

/// What the time axis counts from: the first task if the times are large, such as Unix times, and otherwise 0.
double time_origin(const traces::Trace& trace);
html::Axis time_axis(const traces::Trace& trace, double from, double to);

/// Draws the ends of the causes' stretches.
void mark_stretches(html::Chart& chart, const AnomalyReport& report);

} // namespace lamarck::tools::anomalies
