#include "report/sections/sections.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::report {
using html::Chart;
using html::counted;
namespace {

struct HistogramBin {
    std::size_t good = 0;
    std::size_t all = 0;
};

std::vector<HistogramBin> fill_bins(const ProblemView& view)
{
    const analysis::Evidence& evidence = view.evidence;
    const double count = std::clamp(std::round(3 * std::sqrt(evidence.working.size())), 12.0, 90.0);
    std::vector<HistogramBin> bins(static_cast<std::size_t>(count));
    for (const std::size_t trial : evidence.working) {
        const double share = view.scale.share_of(view.objective.value_of(evidence.cost(trial)));
        HistogramBin& bin = bins[static_cast<std::size_t>(std::clamp(share * count, 0.0, count - 1))];
        ++bin.all;
        bin.good += view.findings.relevance.threshold && evidence.cost(trial) <= view.findings.relevance.threshold->cost
                        ? 1
                        : 0;
    }
    return bins;
}

void draw_bin(Chart& chart, const ProblemView& view, const std::vector<HistogramBin>& bins, std::size_t index)
{
    const HistogramBin& bin = bins[index];
    const auto edge = [&](double offset) {
        return view.scale.value_at((static_cast<double>(index) + offset) / static_cast<double>(bins.size()));
    };
    const bool is_last = view.beyond_scale > 0 && index == (view.objective.is_maximised ? 0 : bins.size() - 1);
    const std::string tip = fmt::format("{} {} to {}{}\n{}{}", view.objective.name, html::number(edge(0)),
                                        view.objective.text(view.objective.value_of(edge(1))),
                                        is_last ? ", or worse" : "", counted(bin.all, "trial"),
                                        view.findings.relevance.threshold ? fmt::format(", {} good", bin.good) : "");
    if (bin.good > 0) {
        chart.box({edge(0.04), 0}, {edge(0.96), static_cast<double>(bin.good)}, {"blue", tip});
    }
    if (bin.all > bin.good) {
        chart.box({edge(0.04), static_cast<double>(bin.good)}, {edge(0.96), static_cast<double>(bin.all)},
                  {view.findings.relevance.threshold ? "pale" : "sky", tip});
    }
}

} // namespace

html::Html histogram_section(const ProblemView& view)
{
    if (view.evidence.working.size() < 2) {
        return {};
    }
    const Quantity& objective = view.objective;
    const std::vector<HistogramBin> bins = fill_bins(view);
    const auto tallest = std::max_element(bins.begin(), bins.end(), [](auto a, auto b) { return a.all < b.all; })->all;
    Chart chart("A histogram of the results", {.height = 190}, objective.axis(view.scale),
                {html::Scale::counting(0, 1.05 * static_cast<double>(tallest)), "trials"});
    for (std::size_t index = 0; index < bins.size(); ++index) {
        draw_bin(chart, view, bins, index);
    }
    std::string caption = fmt::format("The {} that worked.", counted(view.evidence.working.size(), "trial"));
    if (const auto& threshold = view.findings.relevance.threshold) {
        const std::string text = "threshold " + objective.text(threshold->cost);
        chart.vertical_rule(objective.value_of(threshold->cost), {"ink", text});
        chart.add_legend_entry(Chart::Shape::box, "blue", "good: " + counted(threshold->trials, "trial"));
        chart.add_legend_entry(Chart::Shape::box, "pale", "bad");
        chart.add_legend_entry(Chart::Shape::line, "ink", text);
        caption += " As trials are dropped from the worst up, the threshold is where the first parameter has only one "
                   "value left.";
    } else {
        caption += " They give no threshold between good and bad.";
    }
    if (const auto cost = view.baseline_cost()) {
        chart.vertical_rule(objective.value_of(*cost), {"baseline dashed", "Baseline: " + objective.text(*cost)});
        chart.add_legend_entry(Chart::Shape::line, "baseline dashed", "baseline");
    }
    if (view.beyond_scale > 0) {
        caption += fmt::format(" The outermost bar includes {} beyond the axis, up to {}.",
                               counted(view.beyond_scale, "trial"),
                               objective.text(view.evidence.cost(view.evidence.working.back())));
    }
    return html::figure(chart.html(), caption);
}

} // namespace lamarck::report
