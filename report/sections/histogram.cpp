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

std::vector<HistogramBin> fill_bins(const Study& study)
{
    const analysis::Evidence& evidence = study.evidence;
    const double count = std::clamp(std::round(3 * std::sqrt(evidence.working.size())), 12.0, 90.0);
    std::vector<HistogramBin> bins(static_cast<std::size_t>(count));
    for (const std::size_t trial : evidence.working) {
        const double share = study.scale.share_of(study.objective.value_of(evidence.cost(trial)));
        HistogramBin& bin = bins[static_cast<std::size_t>(std::clamp(share * count, 0.0, count - 1))];
        ++bin.all;
        bin.good +=
            study.findings.relevance.threshold && evidence.cost(trial) <= study.findings.relevance.threshold->cost ? 1
                                                                                                                   : 0;
    }
    return bins;
}

void draw_bin(Chart& chart, const Study& study, const std::vector<HistogramBin>& bins, std::size_t index)
{
    const HistogramBin& bin = bins[index];
    const auto edge = [&](double offset) {
        return study.scale.value_at((static_cast<double>(index) + offset) / static_cast<double>(bins.size()));
    };
    const bool is_last = study.beyond_scale > 0 && index == (study.objective.is_maximised ? 0 : bins.size() - 1);
    const std::string tip = fmt::format("{} {} to {}{}\n{}{}", study.objective.name, html::number(edge(0)),
                                        study.objective.text(study.objective.value_of(edge(1))),
                                        is_last ? ", or worse" : "", counted(bin.all, "trial"),
                                        study.findings.relevance.threshold ? fmt::format(", {} good", bin.good) : "");
    if (bin.good > 0) {
        chart.box({edge(0.04), 0}, {edge(0.96), static_cast<double>(bin.good)}, {"blue", tip});
    }
    if (bin.all > bin.good) {
        chart.box({edge(0.04), static_cast<double>(bin.good)}, {edge(0.96), static_cast<double>(bin.all)},
                  {study.findings.relevance.threshold ? "pale" : "sky", tip});
    }
}

} // namespace

html::Html histogram_section(const Study& study)
{
    if (study.evidence.working.size() < 2) {
        return {};
    }
    const Quantity& objective = study.objective;
    const std::vector<HistogramBin> bins = fill_bins(study);
    const auto tallest = std::max_element(bins.begin(), bins.end(), [](auto a, auto b) { return a.all < b.all; })->all;
    Chart chart("A histogram of the results", {.height = 190}, objective.axis(study.scale),
                {html::Scale::counting(0, 1.05 * static_cast<double>(tallest)), "trials"});
    for (std::size_t index = 0; index < bins.size(); ++index) {
        draw_bin(chart, study, bins, index);
    }
    std::string caption = fmt::format("The {} that worked.", counted(study.evidence.working.size(), "trial"));
    if (const auto& threshold = study.findings.relevance.threshold) {
        const std::string text = "threshold " + objective.text(threshold->cost);
        chart.vertical_rule(objective.value_of(threshold->cost), {"ink", text});
        chart.explain(Chart::Shape::box, "blue", "good: " + counted(threshold->trials, "trial"));
        chart.explain(Chart::Shape::box, "pale", "bad");
        chart.explain(Chart::Shape::line, "ink", text);
        caption += " As trials are dropped from the worst up, the threshold is where the first parameter has only one "
                   "value left.";
    } else {
        caption += " They give no threshold between good and bad.";
    }
    if (const auto cost = study.baseline_cost()) {
        chart.vertical_rule(objective.value_of(*cost), {"baseline dashed", "Baseline: " + objective.text(*cost)});
        chart.explain(Chart::Shape::line, "baseline dashed", "baseline");
    }
    if (study.beyond_scale > 0) {
        caption += fmt::format(" The outermost bar includes {} beyond the axis, up to {}.",
                               counted(study.beyond_scale, "trial"),
                               objective.text(study.evidence.cost(study.evidence.working.back())));
    }
    return html::figure(chart.html(), caption);
}

} // namespace lamarck::report
