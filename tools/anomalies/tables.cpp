#include "tools/anomalies/tables.hpp"

#include "html/markup.hpp"
#include "html/scale.hpp"
#include "support/numbers.hpp"
#include "tools/anomalies/phrases.hpp"

#include <algorithm>
#include <numeric>

#include <fmt/core.h>

namespace lamarck::tools::anomalies {
using html::number;
using support::with_separators;
namespace {

constexpr std::size_t k_longest_cell = 48;

std::string cell_of(const std::string& name)
{
    return html::shortened(name, k_longest_cell);
}

std::string count_heading(const AnomalyReport& report)
{
    return report.trace.is_database() ? ">Runs" : ">Tasks";
}

Table group_table(const AnomalyReport& report, std::size_t most_rows)
{
    const traces::Trace& trace = report.trace;
    Table table{"Groups",
                {trace.is_database() ? "Metric" : "Type", "Kind", count_heading(report), ">Q1", ">Median", ">Q3",
                 ">Threshold", "Unit", ">Anomalies"}};
    std::vector<std::size_t> order = report.groups_by_time();
    if (order.size() > most_rows) {
        table.note = fmt::format("The {} of {} that take most time.", most_rows, with_separators(order.size()));
        order.resize(most_rows);
    }
    for (const std::size_t index : order) {
        const Group& group = report.flags.groups[index];
        const auto figure = [&](double value) { return group.values.empty() ? "–" : number(value); };
        const std::string by =
            group.size_model && group.is_relative ? " by " + trace.work_columns.at(group.size_model->column) : "";
        table.rows.push_back({cell_of(trace.types[group.type]), cell_of(group.kind),
                              with_separators(group.tasks.size()), figure(group.summary.q1),
                              figure(group.summary.median), figure(group.summary.q3), figure(group.threshold),
                              unit_of(report, group) + by, with_separators(group.anomalies)});
    }
    return table;
}

Table resource_table(const AnomalyReport& report, std::size_t most_rows)
{
    const bool has_idle = !report.occupancy.idle.empty();
    Table table{report.trace.is_database() ? "Nodes" : "Resources",
                {"Name", "Kind", count_heading(report), ">Anomalies", ">Share", ">p", ">Idle"},
                {},
                "p is that of Fisher's two-sided exact test against the others of its kind, uncorrected."};
    table.headings.resize(table.headings.size() - (has_idle ? 0 : 1));
    std::vector<std::size_t> order(report.resource_counts.size());
    std::iota(order.begin(), order.end(), 0);
    if (order.size() > most_rows) {
        table.note =
            fmt::format("The {} of {} with most anomalies. {}", most_rows, with_separators(order.size()), table.note);
        std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
            const auto weight = [&](std::size_t one) {
                return std::pair(report.resource_counts[one].tasks.marked, report.resource_counts[one].tasks.count);
            };
            return weight(a) > weight(b);
        });
        order.resize(most_rows);
        std::sort(order.begin(), order.end());
    }
    for (const std::size_t index : order) {
        const auto& [tasks, p] = report.resource_counts[index];
        table.rows.push_back({cell_of(report.trace.resources[index].name), cell_of(report.trace.resources[index].kind),
                              with_separators(static_cast<std::uint64_t>(tasks.count)),
                              with_separators(static_cast<std::uint64_t>(tasks.marked)),
                              tasks.count > 0 ? percent(tasks.marked / tasks.count) : "–",
                              !p           ? "–"
                              : *p < 0.001 ? "< 0.001"
                                           : fmt::format("{:.{}f}", *p, *p < 0.0995 ? 3 : 2)});
        if (has_idle) {
            table.rows.back().push_back(percent(report.occupancy.idle[index]));
        }
    }
    return table;
}

Table worst_table(const AnomalyReport& report, std::size_t count)
{
    const traces::Trace& trace = report.trace;
    Table table{"Costliest anomalies",
                {trace.is_database() ? "Metric" : "Type", "On", label_with_unit(">Start", trace.time_unit()),
                 label_with_unit(">Duration", trace.unit), ">Usual", trace.is_database() ? ">Trial" : ">Line"}};
    for (const std::size_t index : report.worst(count)) {
        const traces::Task& task = trace.tasks[index];
        table.rows.push_back({cell_of(trace.types[task.type]), cell_of(trace.resources[task.resource].name),
                              trace.has_times ? format_time(trace, task.start) : "–", number(task.duration),
                              number(report.flags.usual_duration(trace, index)), std::to_string(task.origin)});
    }
    return table;
}

} // namespace

std::vector<Table> tables_of(const AnomalyReport& report, std::size_t most_rows, std::size_t worst)
{
    std::vector tables{group_table(report, most_rows), resource_table(report, most_rows), worst_table(report, worst)};
    std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
    return tables;
}

} // namespace lamarck::tools::anomalies
