#include "analysis/pareto.hpp"
#include "report/sections/sections.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::report {
using analysis::FrontPoint;
using html::Chart;
using html::Html;
using html::Point;
using html::tag;
namespace {

constexpr std::size_t k_most_front_rows = 12;
constexpr std::size_t k_most_front_dots = 300;

/// At most that many, evenly spread, with both ends.
std::vector<FrontPoint> spread_over(const std::vector<FrontPoint>& front, std::size_t most)
{
    if (front.size() <= most) {
        return front;
    }
    std::vector<FrontPoint> some;
    some.reserve(most);
    for (std::size_t i = 0; i < most; ++i) {
        some.push_back(front[i * (front.size() - 1) / (most - 1)]);
    }
    return some;
}

html::Axis front_axis(const Quantity& quantity, const std::vector<FrontPoint>& points, std::size_t which, double kept)
{
    std::vector<double> costs;
    costs.reserve(points.size());
    for (const FrontPoint& point : points) {
        costs.push_back(point.costs[which]);
    }
    std::sort(costs.begin(), costs.end());
    return quantity.axis(scale_for(quantity, costs, kept));
}

Html front_figure(const ProblemView& view, const std::vector<FrontPoint>& points, const std::vector<FrontPoint>& front)
{
    const auto place = [&](const FrontPoint& one) {
        return Point{view.objective.value_of(one.costs[0]), view.second->value_of(one.costs[1])};
    };
    const auto places = [&](const std::vector<FrontPoint>& some) {
        std::vector<Point> all(some.size());
        std::transform(some.begin(), some.end(), all.begin(), place);
        return all;
    };
    const auto tip = [&](const FrontPoint& one) {
        const results::Reading* reading = view.reading_of(one.trial);
        return fmt::format("{} {}\n{}", view.second->name, view.second->text(one.costs[1]),
                           reading != nullptr ? view.describe(*reading) : "");
    };
    Chart chart("The two objectives of every trial, and their Pareto front", {.height = 300},
                front_axis(view.objective, points, 0, front.back().costs[0]),
                front_axis(*view.second, points, 1, front.front().costs[1]));
    chart.add_legend_entry(Chart::Shape::dot, "best", "on the front: " + html::counted(front.size(), "trial"));
    chart.add_legend_entry(Chart::Shape::dot, "soft sky", "dominated");
    if (points.size() > k_most_single_dots) {
        chart.cloud(places(points), "sky");
    } else {
        for (const FrontPoint& point : points) {
            chart.dot(place(point), {"soft sky", tip(point)});
        }
    }
    chart.steps(places(front), {"best"});
    for (const FrontPoint& point : spread_over(front, k_most_front_dots)) {
        chart.dot(place(point), {"best ringed", tip(point)}, 4.5);
    }
    for (const FrontPoint& point : points) {
        if (view.best_result.baseline && point.trial == view.best_result.baseline->key) {
            chart.dot(place(point), {"baseline ringed", "Baseline\n" + tip(point)}, 5);
            chart.add_legend_entry(Chart::Shape::dot, "baseline", "baseline");
        }
    }
    return html::figure(chart.html(),
                        "No trial equals or beats one on the front in both medians. Far worse results are "
                        "drawn at the edge.");
}

/// Names only the values in which the rows differ.
Html front_table(const ProblemView& view, const std::vector<FrontPoint>& front)
{
    const std::vector<FrontPoint> listed = spread_over(front, k_most_front_rows);
    std::vector<problems::Assignment> values;
    for (const FrontPoint& point : listed) {
        const results::Reading* reading = view.reading_of(point.trial);
        values.push_back(reading != nullptr ? view.problem().space.searched(reading->configuration)
                                            : problems::Assignment());
    }
    std::vector<std::vector<Html>> rows;
    for (const FrontPoint& point : listed) {
        problems::Assignment own;
        for (const problems::Assignment::Entry& entry : values[rows.size()]) {
            const auto differs = [&](const problems::Assignment& other) {
                return other.get(entry.first) != entry.second;
            };
            if (std::any_of(values.begin(), values.end(), differs)) {
                own.set(entry.first, entry.second);
            }
        }
        rows.push_back({std::to_string(number_of(point.trial)), html::number(view.objective.value_of(point.costs[0])),
                        html::number(view.second->value_of(point.costs[1])),
                        tag("code", {html::shortened(own.str(), 400)})});
    }
    Html all = html::table(
        "table", {">Trial", ">" + view.objective.title(), ">" + view.second->title(), "Values that differ"}, rows);
    if (listed.size() < front.size()) {
        all += tag("p.note", {fmt::format("These are {} of {}; ", listed.size(), front.size()),
                              tag("code", {"lamarck best"}), " lists all."});
    }
    return all;
}

} // namespace

Html front_section(const ProblemView& view)
{
    std::vector<FrontPoint> points = analysis::cost_pairs(view.reader, view.best_result.selection);
    std::erase_if(points, [&](const FrontPoint& point) { return view.reading_of(point.trial) == nullptr; });
    if (points.empty()) {
        return {};
    }
    const std::vector<FrontPoint> front = analysis::non_dominated(points);
    Html all = front_figure(view, points, front);
    return all += front_table(view, front);
}

} // namespace lamarck::report
