#include "report/sections/sections.hpp"
#include "support/numbers.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::report {
using analysis::Factor;
using analysis::Level;
using html::Chart;
using html::counted;
using html::Html;
using html::number;
using html::shortened;
using html::tag;
namespace {

constexpr std::size_t k_most_value_rows = 16;
constexpr std::size_t k_value_panels_open = 12;
constexpr std::size_t k_most_value_panels = 300;
constexpr std::size_t k_fewest_for_box = 5;
constexpr int k_value_columns = 3;

/// The trials with one value, or with one of several.
struct ValueRow {
    std::string label;
    std::string whole_label;
    std::vector<double> costs; ///< Sorted.
    std::size_t failed = 0;
    bool has_best = false;
};

ValueRow row_for(const Level& first, const Level& last)
{
    Level joined = first;
    if (&first != &last) {
        joined = {Level::Kind::band, first.kind == Level::Kind::band ? first.low : first.value,
                  last.kind == Level::Kind::band ? last.high : last.value};
    }
    return {short_level(joined), joined.str()};
}

/// Limits the number of rows by merging neighbouring values of an ordered parameter, or the worst values of an
/// unordered one. Returns the row of each code.
std::array<std::optional<std::size_t>, analysis::k_codes>
lay_out_rows(const analysis::Evidence& evidence, const Factor& factor, std::vector<ValueRow>& rows)
{
    std::array<std::optional<std::size_t>, analysis::k_codes> places{};
    const std::size_t levels = factor.levels.size();
    if (factor.is_ordered || levels <= k_most_value_rows) {
        const std::size_t each = (levels + k_most_value_rows - 1) / k_most_value_rows;
        for (std::size_t first = 0; first < levels; first += each) {
            const std::size_t end = std::min(first + each, levels);
            std::fill(places.begin() + first, places.begin() + end, rows.size());
            rows.push_back(row_for(factor.levels[first], factor.levels[end - 1]));
        }
    } else {
        for (const std::size_t trial : evidence.working) {
            const analysis::Code code = factor.codes[trial];
            if (analysis::is_level(code) && !places[code] && rows.size() + 1 < k_most_value_rows &&
                factor.levels[code].kind != Level::Kind::rest) {
                places[code] = rows.size();
                rows.push_back(row_for(factor.levels[code], factor.levels[code]));
            }
        }
        std::replace(places.begin(), places.begin() + levels, std::optional<std::size_t>(), std::optional(rows.size()));
        rows.push_back({"other values", "other values"});
    }
    places[analysis::k_fixed] = rows.size();
    rows.push_back({"(fixed)", "fixed, not searched"});
    places[analysis::k_inactive] = rows.size();
    rows.push_back({"(inactive)", "inactive"});
    return places;
}

/// `costs` are those of evidence.working.
std::vector<ValueRow> rows_of(const ProblemView& view, const Factor& factor, const std::vector<double>& costs)
{
    const analysis::Evidence& evidence = view.evidence;
    std::vector<ValueRow> rows;
    const auto places = lay_out_rows(evidence, factor, rows);
    for (const analysis::Code code : factor.codes) {
        ++rows[*places[code]].failed;
    }
    for (std::size_t rank = 0; rank < costs.size(); ++rank) {
        ValueRow& row = rows[*places[factor.codes[evidence.working[rank]]]];
        row.costs.push_back(costs[rank]);
        --row.failed;
    }
    if (const results::Reading* best = view.reading_of(view.best_result.best->key)) {
        rows[*places[factor.codes[best - view.readings.data()]]].has_best = true;
    }
    std::erase_if(rows, [](const ValueRow& row) { return row.costs.empty() && row.failed == 0; });
    return rows;
}

double sorted_quantile(const std::vector<double>& sorted, double share)
{
    const double place = share * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], place - std::floor(place));
}

void draw_value_row(Chart& chart, const Quantity& objective, const ValueRow& row, double y)
{
    std::string tip = fmt::format("{}\n{} worked, {} failed", shortened(row.whole_label, 200),
                                  counted(row.costs.size(), "trial"), support::with_separators(row.failed));
    const auto at = [&](double share) { return objective.value_of(sorted_quantile(row.costs, share)); };
    const std::string colour = row.has_best ? "best" : "blue";
    if (!row.costs.empty()) {
        tip += fmt::format("\nbest {}, median {}\nquartiles {} and {}, worst {}", objective.text(row.costs.front()),
                           number(at(0.5)), number(at(0.25)), number(at(0.75)), number(at(1)));
    }
    if (row.costs.size() >= k_fewest_for_box) {
        chart.line({{at(0), y}, {at(0.95), y}}, {"thin " + colour});
        chart.box({at(0.25), y - 0.3}, {at(0.75), y + 0.3}, {"tinted " + colour});
        chart.line({{at(0.5), y - 0.3}, {at(0.5), y + 0.3}}, {colour});
    } else {
        for (const double cost : row.costs) {
            chart.dot({objective.value_of(cost), y}, {"soft " + colour}, 2.5);
        }
    }
    const std::size_t count = row.costs.size();
    chart.margin_note(y, count >= 10'000 ? fmt::format("{}k", (count + 500) / 1000) : std::to_string(count));
    chart.row_tip(y, tip);
}

Html value_panel(const ProblemView& view, const Factor& factor, const std::vector<ValueRow>& rows)
{
    std::vector<std::string> labels;
    labels.reserve(rows.size());
    for (const ValueRow& row : rows) {
        labels.push_back(shortened(row.label, 14));
    }
    Chart chart("The results for each value of " + shortened(factor.name, 80),
                {.width = html::panel_width(k_value_columns),
                 .height = 17.0 * static_cast<double>(rows.size()),
                 .left = 64,
                 .right = 32},
                {view.scale, view.objective.title()}, {html::Scale::rows(labels), ""});
    for (std::size_t row = 0; row < rows.size(); ++row) {
        draw_value_row(chart, view.objective, rows[row], static_cast<double>(row));
    }
    return html::panel(tag("code", {shortened(factor.name, 80)}), chart);
}

} // namespace

Html values_section(const ProblemView& view)
{
    if (view.evidence.working.size() < 2 || !view.best_result.best) {
        return {};
    }
    const std::vector<double> costs = view.working_costs();
    Html open;
    Html hidden;
    std::size_t count = 0;
    for (const problems::Slot slot : view.slots_by_relevance()) {
        const Factor& factor = view.evidence.factors[slot];
        if (factor.levels.size() > 1 && ++count <= k_most_value_panels) {
            (count <= k_value_panels_open ? open : hidden) += value_panel(view, factor, rows_of(view, factor, costs));
        }
    }
    if (count == 0) {
        return {};
    }
    Html legend = html::legend_entry(Chart::Shape::box, "tinted best", "the winner's value");
    legend += html::legend_entry(Chart::Shape::box, "tinted blue", "other values");
    const std::string caption =
        "The most relevant parameters first. A box spans the quartiles around the median, and its line runs from the "
        "best trial to the worst twentieth. On the right is the number of working trials. A search tries good values "
        "together, so a difference here may be another parameter's doing.";
    Html all = tag("figure.long",
                   {tag("div.legend", {legend}), html::panel_grid(k_value_columns, open),
                    tag("figcaption", {caption, view.scale.is_logarithmic() ? " The axes are logarithmic." : ""})});
    if (count > k_value_panels_open) {
        all += html::folded(
            counted(std::min(count, k_most_value_panels) - k_value_panels_open, "less relevant parameter") +
                (count > k_most_value_panels ? fmt::format(" (of {})", count - k_value_panels_open) : ""),
            html::panel_grid(k_value_columns, hidden));
    }
    return all;
}

} // namespace lamarck::report
