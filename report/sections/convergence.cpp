#include "report/sections/sections.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::report {
using html::Axis;
using html::Chart;
using html::counted;
using html::Html;
using html::legend_entry;
using html::Point;
using html::Scale;
using html::tag;
using results::Reading;
namespace {

using TrialSequence = std::vector<const Reading*>;

constexpr std::size_t k_most_linear_trials = 2000;
constexpr std::size_t k_most_improvement_dots = 100;
constexpr std::size_t k_most_populations_shown = 64;
constexpr std::size_t k_most_search_rules = 30;

/// Trials by their position in a sequence, counted from 1.
struct Trace {
    std::vector<Point> trials;
    std::vector<Point> improvements; ///< Trials that beat all earlier ones.
    std::vector<Point> failures;
};

Trace trace_of(const ProblemView& view, const TrialSequence& sequence)
{
    Trace trace;
    double position = 0;
    for (const Reading* reading : sequence) {
        if (++position; !reading->cost) {
            trace.failures.push_back({position, 0});
            continue;
        }
        const double cost = view.cost_of(*reading).value();
        trace.trials.push_back({position, view.objective.value_of(cost)});
        if (trace.improvements.empty() || cost < view.objective.value_of(trace.improvements.back().y)) {
            trace.improvements.push_back(trace.trials.back());
        }
    }
    return trace;
}

const Reading& reading_at(const TrialSequence& sequence, Point point)
{
    return *sequence[static_cast<std::size_t>(point.x) - 1];
}

/// Logarithmic for a long search, where most of the gain comes early.
Axis trial_axis(std::size_t count, const std::string& title)
{
    const auto last = static_cast<double>(count);
    return count > k_most_linear_trials ? Axis{Scale::logarithmic(1, last).padded(0.01), title + ", log scale"}
                                        : Axis{Scale::counting(0, last * 1.01), title};
}

void draw_best_so_far(Chart& chart, const Trace& trace, std::size_t length, const html::Mark& mark)
{
    if (!trace.improvements.empty()) {
        std::vector<Point> line = trace.improvements;
        line.push_back({static_cast<double>(length), line.back().y});
        chart.steps(line, mark);
    }
}

void draw_baseline(Chart& chart, const ProblemView& view)
{
    if (const auto cost = view.baseline_cost()) {
        chart.horizontal_rule(view.objective.value_of(*cost),
                              {"baseline dashed", "Baseline: " + view.objective.text(*cost)});
    }
}

void draw_search_starts(Chart& chart, const TrialSequence& sequence)
{
    std::map<results::SearchKey, std::size_t> starts;
    for (std::size_t position = 0; position < sequence.size(); ++position) {
        starts.try_emplace(sequence[position]->search, position);
    }
    if (starts.size() < 2 || starts.size() > k_most_search_rules) {
        return;
    }
    for (const auto& [search, position] : starts) {
        if (position > 0) {
            chart.vertical_rule(static_cast<double>(position) + 0.5,
                                {"grey dotted", fmt::format("Search {} begins", number_of(search))});
        }
    }
    chart.add_legend_entry(Chart::Shape::line, "grey dotted", "a new search");
}

Html overall_figure(const ProblemView& view, const TrialSequence& sequence)
{
    const Trace trace = trace_of(view, sequence);
    Chart chart("The best result against the number of trials", {}, trial_axis(sequence.size(), "trials"),
                view.objective.axis(view.scale));
    chart.add_legend_entry(Chart::Shape::line, "blue thick", "best so far");
    chart.add_legend_entry(Chart::Shape::dot, "soft sky", "a trial");
    draw_search_starts(chart, sequence);
    if (trace.trials.size() > k_most_single_dots) {
        chart.cloud(trace.trials, "sky");
    } else {
        for (const Point& point : trace.trials) {
            chart.dot(point, {"soft sky", view.describe(reading_at(sequence, point))});
        }
    }
    draw_baseline(chart, view);
    draw_best_so_far(chart, trace, sequence.size(), {"blue thick"});
    for (const Point& point :
         std::span(trace.improvements).last(std::min(trace.improvements.size(), k_most_improvement_dots))) {
        chart.dot(point, {"blue", view.describe(reading_at(sequence, point))});
    }
    if (const Reading* best = view.reading_of(view.best_result.best->key)) {
        chart.dot(
            {static_cast<double>(best - sequence.front() + 1), view.objective.value_of(view.cost_of(*best).value())},
            {"best ringed", view.describe(*best)}, 5.5);
        chart.add_legend_entry(Chart::Shape::dot, "best", "the winner");
    }
    if (view.baseline_cost()) {
        chart.add_legend_entry(Chart::Shape::line, "baseline dashed", "baseline");
    }
    std::string caption = "Each trial's median, in the order of the trials.";
    caption += view.best_result.race ? " For the finalists and the baseline, it is that of their fresh runs." : "";
    if (!trace.failures.empty()) {
        caption += fmt::format(" Failed trials count, but have no dot ({}).", counted(trace.failures.size(), "trial"));
    }
    if (view.beyond_scale > 0) {
        caption += fmt::format(" Far worse results are drawn at the edge ({}).", counted(view.beyond_scale, "trial"));
    }
    return html::figure(chart.html(), caption);
}

Html population_panel(const ProblemView& view, const std::string& name, const TrialSequence& sequence, Chart chart)
{
    const Trace trace = trace_of(view, sequence);
    chart.cloud(trace.trials, "sky");
    draw_baseline(chart, view);
    chart.horizontal_rule(view.objective.value_of(*view.best_cost()),
                          {"best thin", "The winner: " + view.objective.text(*view.best_cost())});
    const std::string tip =
        fmt::format("{}: {}, {} failed", name, counted(sequence.size(), "trial"), trace.failures.size());
    draw_best_so_far(chart, trace, sequence.size(), {"blue", tip});
    if (trace.improvements.empty()) {
        return html::panel(name + ": all failed", chart);
    }
    const Reading& best = reading_at(sequence, trace.improvements.back());
    chart.dot(trace.improvements.back(), {"blue", tip + "\n" + view.describe(best)});
    Html title = name;
    return html::panel(title += tag("span", {view.objective.text(view.cost_of(best).value())}), chart);
}

Html populations_figure(const ProblemView& view)
{
    std::map<std::pair<results::SearchKey, std::size_t>, TrialSequence> sequences;
    std::size_t longest = 0;
    for (const Reading& reading : view.readings) {
        if (reading.population) {
            TrialSequence& sequence = sequences[{reading.search, *reading.population}];
            sequence.push_back(&reading);
            longest = std::max(longest, sequence.size());
        }
    }
    const std::size_t count = sequences.size();
    if (count < 2) {
        return {};
    }
    const bool is_one_search = sequences.begin()->first.first == sequences.rbegin()->first.first;
    const std::size_t left_out = count - std::min(count, k_most_populations_shown);
    sequences.erase(sequences.begin(), std::next(sequences.begin(), static_cast<std::ptrdiff_t>(left_out)));
    const int columns = count == 2 ? 2 : count == 3 || count == 5 || count == 6 || count == 9 ? 3 : 4;
    const Chart blank("The best result of one population against its trials",
                      {.width = html::panel_width(columns), .height = columns == 4 ? 100.0 : 130.0, .right = 6},
                      trial_axis(longest, "trials"), {view.scale, view.objective.title()});
    Html panels;
    for (const auto& [key, sequence] : sequences) {
        const std::string name = is_one_search ? fmt::format("Population {}", key.second)
                                               : fmt::format("Search {}, pop. {}", number_of(key.first), key.second);
        panels += population_panel(view, name, sequence, blank);
    }
    Html legend = legend_entry(Chart::Shape::line, "blue", "the population's best so far");
    legend += legend_entry(Chart::Shape::line, "best thin", "the winner of all");
    legend += view.baseline_cost() ? legend_entry(Chart::Shape::line, "baseline dashed", "baseline") : Html();
    return tag("figure.long",
               {tag("div.legend", {legend}), html::panel_grid(columns, panels),
                tag("figcaption",
                    {"Each population against its own trials, with its best result. The axes are the same in all",
                     view.scale.is_logarithmic() ? ", and the upright one is logarithmic." : ".",
                     left_out > 0 ? " The first " + counted(left_out, "population") + " are left out." : ""})});
}

} // namespace

Html convergence_section(const ProblemView& view)
{
    if (view.evidence.working.size() < 2 || !view.best_result.best) {
        return {};
    }
    TrialSequence sequence;
    sequence.reserve(view.readings.size());
    for (const Reading& reading : view.readings) {
        sequence.push_back(&reading);
    }
    Html all = overall_figure(view, sequence);
    return all += populations_figure(view);
}

} // namespace lamarck::report
