#include "support/numbers.hpp"
#include "tools/anomalies/figures.hpp"
#include "tools/anomalies/phrases.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::tools::anomalies {
using html::Chart;
using html::Html;
using html::Point;
using html::Scale;
namespace {

constexpr std::size_t k_most_panels = 12;

/// Far shorter tasks would leave the slow ones no room.
constexpr double k_lowest_ratio = 0.5;

/// Normal tasks, and anomalous ones over them.
class Scatter {
public:
    void add(Point point, bool is_anomalous)
    {
        if (point.y > 0) {
            (is_anomalous ? m_anomalous : m_normal).push_back(point);
            m_low = {std::min(m_low.x, point.x), std::min(m_low.y, point.y)};
            m_high = {std::max(m_high.x, point.x), std::max(m_high.y, point.y)};
        }
    }

    bool empty() const { return m_normal.empty() && m_anomalous.empty(); }
    Scale x_scale() const { return Scale::logarithmic(m_low.x, m_high.x).padded(0.03); }
    Scale y_scale(double least = 0) const
    {
        return Scale::logarithmic(std::min(std::max(m_low.y, least), m_high.y), m_high.y).padded(0.04);
    }

    void draw(Chart& chart) const
    {
        chart.cloud(m_normal, "blue");
        chart.cloud(m_anomalous, "best solid");
    }

private:
    std::vector<Point> m_normal;
    std::vector<Point> m_anomalous;
    Point m_low{HUGE_VAL, HUGE_VAL};
    Point m_high{-HUGE_VAL, -HUGE_VAL};
};

int columns_for(std::size_t panels)
{
    return panels == 4 ? 2 : std::clamp(static_cast<int>(panels), 1, 3);
}

Html legend_with(Chart::Shape shape, const Html& lines)
{
    return html::tag("div.legend", {html::legend_entry(shape, shape == Chart::Shape::box ? "sky" : "blue", "normal"),
                                    html::legend_entry(shape, "best", "anomalous"), lines});
}

Html group_panel(const AnomalyReport& report, const Group& group, const Chart& chart, int columns)
{
    Html title = html::shortened(name_of(report, group), columns < 3 ? 42 : 24);
    title += html::tag("span", {fmt::format("{} of {}", support::with_separators(group.anomalies),
                                            support::with_separators(group.tasks.size()))});
    return html::panel(title, chart);
}

/// Of the groups for which `fits` is true, those that take most time.
template <typename Test>
std::vector<const Group*> panel_groups(const AnomalyReport& report, const Test& fits)
{
    std::vector<const Group*> groups;
    for (const std::size_t index : report.groups_by_time()) {
        if (groups.size() < k_most_panels && fits(report.flags.groups[index])) {
            groups.push_back(&report.flags.groups[index]);
        }
    }
    return groups;
}

Scale histogram_scale(const Group& group)
{
    const double most = group.values.back();
    const double least = most > 0 ? *std::upper_bound(group.values.begin(), group.values.end(), 0.0) : 0;
    // A threshold far beyond all tasks would leave them no room.
    const double high = group.threshold < 2 * most - least ? std::max(most, group.threshold) : most;
    if (most > 3 * group.summary.median && most > 10 * least) {
        return Scale::logarithmic(least, high).padded(0.03);
    }
    return (high - least > 1e-6 * high ? Scale::linear(group.values.front(), high) : Scale::linear(high, high))
        .padded(0.03);
}

Chart histogram_of(const AnomalyReport& report, const Group& group, double width)
{
    const Scale scale = histogram_scale(group);
    const double count = std::clamp(std::round(3 * std::sqrt(group.summary.n)), 15.0, std::round(width / 6));
    std::vector<models::Marks> bins(static_cast<std::size_t>(count));
    double tallest = 0;
    for (const std::uint32_t task : group.tasks) {
        if (const TaskFlag& one = report.flags.tasks[task]; one.is_compared) {
            models::Marks& bin =
                bins[static_cast<std::size_t>(std::clamp(scale.share_of(one.value) * count, 0.0, count - 1))];
            bin.add(one.is_anomalous);
            tallest = std::max(tallest, bin.count);
        }
    }
    Chart chart("A histogram of the durations of " + name_of(report, group), {width, 120, 0, 8},
                {scale, label_with_unit("duration", unit_of(report, group))},
                {Scale::counting(0, 1.12 * tallest), noun_of(report) + "s"});
    for (std::size_t index = 0; index < bins.size(); ++index) {
        const auto edge = [&](double offset) { return scale.value_at((static_cast<double>(index) + offset) / count); };
        const models::Marks& bin = bins[index];
        const std::string tip = fmt::format(
            "{} to {}\n{}, {:.0f} anomalous", html::number(edge(0)), with_unit(edge(1), unit_of(report, group)),
            html::counted(static_cast<std::size_t>(bin.count), noun_of(report)), bin.marked);
        if (bin.count > bin.marked) {
            chart.box({edge(0.05), 0}, {edge(0.95), bin.count - bin.marked}, {"sky", tip});
        }
        if (bin.marked > 0) {
            chart.box({edge(0.05), bin.count - bin.marked}, {edge(0.95), bin.count}, {"best", tip});
        }
    }
    if (std::abs(scale.share_of(group.threshold) - 0.5) <= 0.5) {
        chart.vertical_rule(group.threshold,
                            {"ink thin dashed", "Threshold " + with_unit(group.threshold, unit_of(report, group))});
    }
    for (const Multimodal& found : report.multimodal) {
        for (std::size_t mode = 0; &report.flags.groups[found.group] == &group && mode < found.modes.size(); ++mode) {
            chart.dot({found.modes[mode].median, 1.07 * tallest},
                      {"ink", "Mode near " + html::number(found.modes[mode].median)}, 2.6);
        }
    }
    return chart;
}

Chart size_chart_of(const AnomalyReport& report, const Group& group, const SizeModel& size_model, double width)
{
    Scatter scatter;
    for (const std::uint32_t index : group.tasks) {
        if (const traces::Task& task = report.trace.tasks[index]; task.work.at(size_model.column) > 0) {
            scatter.add({task.work.at(size_model.column), task.duration}, report.flags.tasks[index].is_anomalous);
        }
    }
    const Scale x = scatter.x_scale();
    const Scale y = scatter.y_scale();
    Chart chart("The durations of " + name_of(report, group) + " by size", {width, 150, 0, 8},
                {x, report.trace.work_columns.at(size_model.column)},
                {y, label_with_unit("duration", report.trace.unit)});
    scatter.draw(chart);
    for (const bool is_threshold : {false, true}) {
        std::vector<Point> points;
        for (int step = 0; step <= 100; ++step) {
            const double size = x.value_at(step / 100.0);
            const double expected = size_model.curve.duration_at(size);
            const double duration = !is_threshold ? expected : group.threshold * (group.is_relative ? expected : 1);
            if (std::abs(y.share_of(duration) - 0.5) <= 0.5) {
                points.push_back({size, duration});
            }
        }
        chart.line(points, {is_threshold ? "ink thin dashed" : "ink thin"});
    }
    return chart;
}

/// Each testable task's duration over the usual one, at the position that `x_of` gives it.
template <typename Position>
Scatter ratios_by(const AnomalyReport& report, const Position& x_of)
{
    Scatter scatter;
    for (std::size_t task = 0; task < report.trace.tasks.size(); ++task) {
        const double median = report.flags.group_of(task).summary.median;
        if (is_testable(report.flags, task) && median > 0) {
            const TaskFlag& one = report.flags.tasks[task];
            scatter.add({x_of(task), one.value / median}, one.is_anomalous);
        }
    }
    return scatter;
}

Chart ratio_chart(const std::string& description, const Scatter& scatter, html::Axis x)
{
    Chart chart(description, {.height = 170}, std::move(x), {scatter.y_scale(k_lowest_ratio), "duration (× usual)"});
    scatter.draw(chart);
    chart.add_legend_entry(Chart::Shape::dot, "blue", "normal");
    chart.add_legend_entry(Chart::Shape::dot, "best", "anomalous");
    return chart;
}

Html gap_figure(const AnomalyReport& report, double gap)
{
    constexpr double k_shortest_gap = 1e-3;
    constexpr double k_longest_gap = 1e3;
    const Scatter scatter = ratios_by(report, [&](std::size_t task) {
        const double usual = std::max(report.flags.usual_duration(report.trace, task), 1e-300);
        return std::clamp(report.occupancy.gaps[task] / usual, k_shortest_gap, k_longest_gap);
    });
    if (scatter.empty()) {
        return {};
    }
    Chart chart = ratio_chart("Durations by the idle gap before them", scatter,
                              {scatter.x_scale(), "idle gap before the task (× its usual duration)"});
    chart.vertical_rule(gap, {"ink thin dashed"});
    chart.add_legend_entry(Chart::Shape::line, "ink thin dashed", "gap from which tasks are slow");
    return html::figure(chart.html(), "Warm-up. Gaps are drawn between a thousandth and a thousand usual durations.");
}

} // namespace

Html histogram_figure(const AnomalyReport& report)
{
    const auto groups = panel_groups(report, [](const Group& group) { return group.values.size() > 1; });
    const int columns = columns_for(groups.size());
    Html panels;
    for (const Group* group : groups) {
        panels += group_panel(report, *group, histogram_of(report, *group, html::panel_width(columns)), columns);
    }
    Html lines = html::legend_entry(Chart::Shape::line, "ink thin dashed", "threshold");
    lines += report.multimodal.empty() ? Html() : html::legend_entry(Chart::Shape::dot, "ink", "mode");
    Html content = legend_with(Chart::Shape::box, lines);
    return groups.empty()
               ? Html()
               : html::figure(content += html::panel_grid(columns, panels),
                              fmt::format("{} and how many of its {}s are anomalous.",
                                          groups.size() < k_most_panels ? "Each group,"
                                                                        : "Each of the groups that take most time,",
                                          noun_of(report)));
}

Html size_figure(const AnomalyReport& report)
{
    const auto groups = panel_groups(report, [](const Group& group) { return group.size_model.has_value(); });
    const int columns = columns_for(groups.size());
    Html panels;
    for (const Group* group : groups) {
        panels += group_panel(report, *group,
                              size_chart_of(report, *group, *group->size_model, html::panel_width(columns)), columns);
    }
    Html lines = html::legend_entry(Chart::Shape::line, "ink thin", "expected");
    Html content =
        legend_with(Chart::Shape::dot, lines += html::legend_entry(Chart::Shape::line, "ink thin dashed", "threshold"));
    return groups.empty()
               ? Html()
               : html::figure(content += html::panel_grid(columns, panels),
                              report.method.uses_work ? "The threshold follows the median duration for each size."
                                                      : "With --work, the threshold would follow the size.");
}

Html time_series_figures(const AnomalyReport& report)
{
    const traces::Trace& trace = report.trace;
    const double origin = time_origin(trace);
    const Scatter scatter = ratios_by(report, [&](std::size_t task) { return trace.tasks[task].start - origin; });
    if (!trace.has_times || scatter.empty()) {
        return {};
    }
    Chart chart = ratio_chart("Durations over time", scatter, time_axis(trace, trace.begin, trace.end));
    mark_stretches(chart, report);
    Html figures = html::figure(
        chart.html(),
        fmt::format("Each {} at its start, against its group's median. Those under half of it are at the lower edge.",
                    noun_of(report)));
    for (const Cause& cause : report.causes) {
        if (cause.kind == Cause::Kind::warm_up && std::isfinite(cause.gap)) {
            figures += gap_figure(report, cause.gap);
        }
    }
    return figures;
}

} // namespace lamarck::tools::anomalies
