#include "tools/roofline/page.hpp"
#include "html/chart.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

namespace lamarck::tools::roofline {
using html::Chart;
using html::Html;
using html::number;
using html::Point;
using html::tag;
namespace {

constexpr double k_giga = 1e9;

Html roofline_figure(const Roofline& roofline)
{
    const Roof& roof = roofline.roof;
    const auto on_roof = [&](double intensity) { return Point{intensity, roof.limit_at(intensity) / k_giga}; };
    Point low{roof.ridge() / 40, on_roof(roof.ridge()).y};
    Point high{roof.ridge() * 12, low.y};
    std::vector<Point> points;
    for (const Workload& one : roofline.workloads) {
        const Point point = points.emplace_back(Point{one.intensity(), one.flop_rate() / k_giga});
        low = {std::min(low.x, point.x / 3), std::min(low.y, point.y)};
        high = {std::max(high.x, point.x * 3), std::max(high.y, point.y)};
    }
    Chart chart(
        "The roofline, with the configurations under it", {.height = 320},
        {html::Scale::logarithmic(low.x, high.x), "intensity (flop/byte), log scale"},
        {html::Scale::logarithmic(std::min(low.y / 1.6, on_roof(low.x).y), high.y * 1.8), "GFlop/s, log scale"});
    const std::string bandwidth = "bandwidth " + number(roof.bandwidth.per_second / k_giga) + " GB/s";
    const std::string peak = "peak " + number(roof.peak.per_second / k_giga) + " GFlop/s";
    chart.vertical_rule(roof.ridge(), {"grey dotted"});
    chart.line({on_roof(low.x), on_roof(roof.ridge())}, {"sky thick", bandwidth});
    chart.line({on_roof(roof.ridge()), on_roof(high.x)}, {"blue thick", peak});
    chart.add_legend_entry(Chart::Shape::line, "sky thick", bandwidth);
    chart.add_legend_entry(Chart::Shape::line, "blue thick", peak);
    chart.add_legend_entry(Chart::Shape::line, "grey dotted", "ridge at " + number(roof.ridge()) + " flop/byte");
    for (const Point& point : points) {
        chart.reserve(point);
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
        const Workload& one = roofline.workloads[i];
        const std::string colour = one.label == "baseline" ? "baseline" : "best";
        chart.line({points[i], on_roof(points[i].x)}, {colour + " dashed thin"});
        chart.dot(points[i], {colour + " ringed", roof.assess(one)}, 5.5);
        chart.label(points[i], one.label);
    }
    return html::figure(chart.html(), fmt::format("Peak: {}. Bandwidth: {}.{}", roof.peak.method, roof.bandwidth.method,
                                                  points.empty() ? "" : " A dashed line is the distance to the roof."));
}

} // namespace

Html workload_table(const std::vector<Workload>& workloads, const std::optional<Roof>& roof)
{
    std::vector<std::string> headings{"", ">Time (s)", ">Flop/byte", ">GFlop/s", ">GB/s"};
    if (roof) {
        headings.insert(headings.end(), {">Roof (GFlop/s)", ">Share of the roof"});
    }
    std::vector<std::vector<Html>> rows;
    for (const Workload& one : workloads) {
        rows.push_back({one.label, number(one.seconds), number(one.intensity()), number(one.flop_rate() / k_giga),
                        number(one.bytes / one.seconds / k_giga)});
        if (roof) {
            rows.back().insert(rows.back().end(),
                               {number(roof->limit_at(one.intensity()) / k_giga), roof->share_of(one)});
        }
    }
    return html::table("table", headings, rows);
}

Html roofline_body(const Roofline& roofline)
{
    if (roofline.workloads.empty()) {
        return roofline_figure(roofline);
    }
    Html all = tag("p", {roofline.roof.assess(roofline.workloads.back())});
    all += roofline_figure(roofline);
    return all += workload_table(roofline.workloads, roofline.roof);
}

std::string roofline_page(const Roofline& roofline, const std::string& problem)
{
    const std::string title = problem.empty() ? "Roofline" : "Roofline of " + problem;
    const std::array scripts{html::k_report_js};
    return html::document(title + " – lamarck", tag("main", {tag("h1", {title}), roofline_body(roofline)}), scripts,
                          html::content_policy(scripts));
}

} // namespace lamarck::tools::roofline
