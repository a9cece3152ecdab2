#include "tools/anomalies/figures.hpp"
#include "tools/anomalies/phrases.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include <fmt/core.h>

namespace lamarck::tools::anomalies {
using html::Chart;
using html::Html;
using traces::Task;
using traces::Trace;
namespace {

constexpr std::size_t k_most_single_tasks = 5000;
constexpr std::size_t k_tasks_in_detail = 1200;
constexpr std::size_t k_most_rows = 96;
constexpr std::size_t k_slices = 360; ///< Of the time axis, where tasks are not drawn singly.
constexpr std::size_t k_type_colours = 6;
constexpr double k_label_height = 14;

// Half the height of a bar, in rows.
constexpr double k_normal_half_height = 0.33;
constexpr double k_anomaly_half_height = 0.46;

using Corners = std::vector<std::pair<html::Point, html::Point>>;

/// The types that take most time get a colour each, and the rest share the last.
class Palette {
public:
    explicit Palette(const AnomalyReport& report) : m_colours(report.trace.types.size(), k_type_colours)
    {
        for (const std::size_t index : report.groups_by_time()) {
            const std::uint32_t type = report.flags.groups[index].type;
            if (m_colours[type] == k_type_colours && m_names.size() <= k_type_colours) {
                m_colours[type] = m_names.size();
                m_names.push_back(m_names.size() < k_type_colours ? html::shortened(report.trace.types[type], 24)
                                                                  : "others");
            }
        }
    }

    static std::string style(std::size_t colour)
    {
        return colour < k_type_colours ? fmt::format("type{}", colour) : "pale";
    }
    std::size_t colour_of(const Task& task) const { return m_colours[task.type]; }

    void add_legend_entry(Chart& chart) const
    {
        for (std::size_t colour = 0; colour < m_names.size(); ++colour) {
            chart.add_legend_entry(Chart::Shape::box, style(colour), m_names[colour]);
        }
        chart.add_legend_entry(Chart::Shape::box, "best", "anomalous");
    }

private:
    std::vector<std::size_t> m_colours;
    std::vector<std::string> m_names;
};

class SpaceTime {
public:
    /// `resources` are those to show, and not empty.
    SpaceTime(const AnomalyReport& report, Stretch view, std::span<const std::uint32_t> resources)
        : m_report(report), m_trace(report.trace), m_palette(report), m_view(view), m_resources(resources),
          m_per_row((resources.size() + k_most_rows - 1) / k_most_rows),
          m_rows((resources.size() + m_per_row - 1) / m_per_row),
          m_row_height(std::clamp(440.0 / static_cast<double>(m_rows), 6.0, 36.0)),
          m_row_of(m_trace.resources.size(), m_rows)
    {
        for (std::size_t place = 0; place < resources.size(); ++place) {
            m_row_of[resources[place]] = place / m_per_row;
        }
        for (std::size_t index = 0; index < m_trace.tasks.size(); ++index) {
            const Task& task = m_trace.tasks[index];
            if (m_row_of[task.resource] < m_rows && task.end >= view.from && task.start <= view.to &&
                !is_wrapper_task(m_trace, index)) {
                m_tasks.push_back(index);
            }
        }
    }

    bool is_dense() const { return m_tasks.size() > k_most_single_tasks || m_per_row > 1; }
    std::size_t per_row() const { return m_per_row; }

    /// The chart of the whole trace also has the idle shares and the causes' stretches.
    Html html(bool is_whole) const
    {
        const bool shows_idle = is_whole && !m_report.occupancy.idle.empty();
        const std::vector<std::string> labels = row_labels();
        double left = 0;
        for (const std::string& label : labels) {
            // The chart's own estimate is too small for capitals.
            left = std::max(left, 10 + 7.6 * static_cast<double>(html::character_count(label)));
        }
        Chart chart(
            "Tasks on resources over time",
            {.height = m_row_height * static_cast<double>(m_rows), .left = left, .right = shows_idle ? 70.0 : 14.0},
            time_axis(m_trace, m_view.from, m_view.to), {html::Scale::rows(labels), ""});
        m_palette.add_legend_entry(chart);
        is_dense() ? draw_slices(chart) : draw_tasks(chart);
        for (std::size_t row = 0; shows_idle && row < m_rows; ++row) {
            if (!labels[row].empty()) {
                chart.margin_note(static_cast<double>(row), fmt::format("{:.0f} % idle", 100 * idle_share(row)));
            }
        }
        if (is_whole) {
            mark_stretches(chart, m_report);
        }
        return chart.html();
    }

private:
    struct Slice {
        std::array<double, k_type_colours + 1> busy{};
        double anomalous = 0;
    };

    double idle_share(std::size_t row) const
    {
        const auto own =
            m_resources.subspan(row * m_per_row, std::min(m_per_row, m_resources.size() - row * m_per_row));
        double sum = 0;
        for (const std::uint32_t resource : own) {
            sum += m_report.occupancy.idle[resource];
        }
        return sum / static_cast<double>(own.size());
    }

    /// If not all labels fit, the resources that a cause names come first.
    std::vector<std::string> row_labels() const
    {
        std::vector<std::string> labels(m_rows);
        const auto spacing = static_cast<std::size_t>(std::ceil(k_label_height / m_row_height)) - 1;
        const auto label = [&](std::size_t resource) {
            const std::size_t row = m_row_of[resource];
            for (std::size_t near = row - std::min(row, spacing); near <= std::min(row + spacing, m_rows - 1); ++near) {
                if (!labels[near].empty()) {
                    return;
                }
            }
            labels[row] = html::shortened(m_trace.resources[resource].name, 26);
        };
        for (const Cause& cause : m_report.causes) {
            for (const std::uint32_t resource : cause.resources) {
                if (m_row_of[resource] < m_rows) {
                    label(resource);
                }
            }
        }
        for (std::size_t row = 0; row < m_rows; ++row) {
            label(m_resources[row * m_per_row]);
        }
        return labels;
    }

    std::string tip_of(std::size_t index) const
    {
        const Task& task = m_trace.tasks[index];
        const bool is_compared = m_report.flags.tasks[index].is_compared;
        return fmt::format(
            "{} on {}\n{}{}\nfrom {}, {} {}", html::shortened(m_trace.types[task.type], 80),
            html::shortened(m_trace.resources[task.resource].name, 80), with_unit(task.duration, m_trace.unit),
            is_compared ? ", usually " + html::number(m_report.flags.usual_duration(m_trace, index)) : "",
            format_time(m_trace, task.start), m_trace.is_database() ? "trial" : "line", task.origin);
    }

    void draw_tasks(Chart& chart) const
    {
        const double origin = time_origin(m_trace);
        for (const bool anomalies : {false, true}) {
            for (const std::size_t index : m_tasks) {
                if (m_report.flags.tasks[index].is_anomalous != anomalies) {
                    continue;
                }
                const Task& task = m_trace.tasks[index];
                const auto row = static_cast<double>(m_row_of[task.resource]);
                const double reach = anomalies ? k_anomaly_half_height : k_normal_half_height;
                const bool is_wide = 300 * (task.end - task.start) > m_view.to - m_view.from;
                chart.box(
                    {task.start - origin, row - reach}, {task.end - origin, row + reach},
                    {(anomalies ? "best" : Palette::style(m_palette.colour_of(task))) + (is_wide ? " parted" : ""),
                     tip_of(index)});
            }
        }
    }

    /// A slice holds the shares of its time that the resources of its row spent in tasks.
    std::vector<Slice> fill_slices() const
    {
        std::vector<Slice> slices(m_rows * k_slices);
        const auto position = [&](double time) {
            return std::clamp((time - m_view.from) / (m_view.to - m_view.from) * k_slices, 0.0, k_slices - 1e-6);
        };
        for (const std::size_t index : m_tasks) {
            const Task& task = m_trace.tasks[index];
            const double from = position(task.start);
            const double to = position(task.end);
            for (auto column = static_cast<std::size_t>(from); column <= static_cast<std::size_t>(to); ++column) {
                const auto left = static_cast<double>(column);
                const double overlap = std::max(std::min(to, left + 1) - std::max(from, left), 1e-9);
                Slice& slice = slices[m_row_of[task.resource] * k_slices + column];
                slice.busy.at(m_palette.colour_of(task)) += overlap / static_cast<double>(m_per_row);
                slice.anomalous +=
                    m_report.flags.tasks[index].is_anomalous ? overlap / static_cast<double>(m_per_row) : 0;
            }
        }
        return slices;
    }

    void draw_slices(Chart& chart) const
    {
        const std::vector<Slice> slices = fill_slices();
        const auto edge = [&](std::size_t column) {
            return std::lerp(m_view.from, m_view.to, static_cast<double>(column) / k_slices) - time_origin(m_trace);
        };
        // Rounding up to eighths lets neighbours join into one box, and keeps the rarest anomaly visible.
        const auto add = [&](Corners& boxes, std::size_t cell, double share, double reach) {
            const std::size_t row = cell / k_slices;
            const double half = reach * std::ceil(8 * std::min(share, 1.0)) / 8;
            const html::Point corner{edge(cell % k_slices), static_cast<double>(row) - half};
            const html::Point opposite{edge(cell % k_slices + 1), static_cast<double>(row) + half};
            if (!boxes.empty() && boxes.back().second.x == corner.x && boxes.back().second.y == opposite.y) {
                boxes.back().second = opposite;
            } else if (share > 0) {
                boxes.emplace_back(corner, opposite);
            }
        };
        std::array<Corners, k_type_colours + 1> normal;
        Corners anomalous;
        for (std::size_t cell = 0; cell < slices.size(); ++cell) {
            const auto& busy = slices[cell].busy;
            add(normal.at(std::max_element(busy.begin(), busy.end()) - busy.begin()), cell,
                std::accumulate(busy.begin(), busy.end(), 0.0), k_anomaly_half_height);
            add(anomalous, cell, slices[cell].anomalous, k_anomaly_half_height);
        }
        for (std::size_t colour = 0; colour < normal.size(); ++colour) {
            chart.boxes(normal.at(colour), Palette::style(colour));
        }
        chart.boxes(anomalous, "best");
    }

    const AnomalyReport& m_report;
    const Trace& m_trace;
    Palette m_palette;
    Stretch m_view;
    std::span<const std::uint32_t> m_resources;
    std::size_t m_per_row;
    std::size_t m_rows;
    double m_row_height;
    std::vector<std::size_t> m_row_of; ///< For each resource of the trace; m_rows if it is not shown.
    std::vector<std::size_t> m_tasks;  ///< Those in view.
};

/// The costliest anomaly among its neighbours in space and time.
Html detail_figure(const AnomalyReport& report, std::span<const std::uint32_t> busy)
{
    constexpr std::size_t k_rows_in_detail = 16;
    const Trace& trace = report.trace;
    const std::vector<std::size_t> worst = report.worst(1);
    if (worst.empty()) {
        return {};
    }
    const Task& centre = trace.tasks[worst.front()];
    const std::size_t place = std::find(busy.begin(), busy.end(), centre.resource) - busy.begin();
    const std::size_t first = place - place % k_rows_in_detail;
    const auto shown = busy.subspan(first, std::min(k_rows_in_detail, busy.size() - first));
    const double middle = (centre.start + centre.end) / 2;
    std::vector<double> distances;
    for (const Task& task : trace.tasks) {
        if (task.resource >= shown.front() && task.resource <= shown.back()) {
            distances.push_back(std::abs(task.start - middle));
        }
    }
    const auto farthest =
        distances.begin() +
        static_cast<std::ptrdiff_t>(std::min({k_tasks_in_detail, 100 * shown.size(), distances.size() - 1}));
    std::nth_element(distances.begin(), farthest, distances.end());
    const double reach = std::max(*farthest, centre.end - centre.start);
    const Stretch view{std::max(trace.begin, middle - reach), std::min(trace.end, middle + reach)};
    if (!(view.to > view.from)) {
        return {};
    }
    return html::figure(SpaceTime(report, view, shown).html(false),
                        fmt::format("Detail around the costliest anomaly, {} on {}.", trace.types[centre.type],
                                    trace.resources[centre.resource].name));
}

} // namespace

double time_origin(const Trace& trace)
{
    return std::abs(trace.begin) > 10 * (trace.end - trace.begin) ? trace.begin : 0;
}

html::Axis time_axis(const Trace& trace, double from, double to)
{
    const double origin = time_origin(trace);
    return {html::Scale::linear(from - origin, to - origin),
            label_with_unit(origin == 0 ? "time" : "time since " + format_time(trace, origin), trace.time_unit())};
}

void mark_stretches(Chart& chart, const AnomalyReport& report)
{
    bool has_any = false;
    for (const Cause& cause : report.causes) {
        if (cause.stretch) {
            chart.vertical_rule(cause.stretch->from - time_origin(report.trace), {"ink thin dashed"});
            chart.vertical_rule(cause.stretch->to - time_origin(report.trace), {"ink thin dashed"});
            has_any = true;
        }
    }
    if (has_any) {
        chart.add_legend_entry(Chart::Shape::line, "ink thin dashed", "slow stretch");
    }
}

Html space_time_figures(const AnomalyReport& report)
{
    const Trace& trace = report.trace;
    if (!trace.has_times || !(trace.end > trace.begin)) {
        return {};
    }
    std::vector<std::uint32_t> busy(trace.resources.size());
    std::iota(busy.begin(), busy.end(), 0);
    const auto unused =
        std::erase_if(busy, [&](std::uint32_t one) { return report.resource_counts[one].tasks.count == 0; });
    const SpaceTime whole(report, {trace.begin, trace.end}, busy);
    std::string caption = whole.per_row() > 1 ? fmt::format("Each row stands for {} resources. ", whole.per_row()) : "";
    caption += whole.is_dense()
                   ? "A bar's height is the share of the time spent in tasks, and its colour that of the type that "
                     "took most. The red part is the share spent in anomalous ones, rounded up to eighths."
                   : fmt::format("Each bar is a {}. The anomalous ones are red and taller.", noun_of(report));
    caption += unused > 0 ? fmt::format(" Not shown: {} without any task.", html::counted(unused, "resource")) : "";
    Html figures = html::figure(whole.html(true), caption);
    return figures += whole.is_dense() ? detail_figure(report, busy) : Html();
}

} // namespace lamarck::tools::anomalies
