#include "knowledge/generate/carry_over.hpp"
#include "knowledge/transfer/aspect_values.hpp"
#include "report/sections/sections.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::report {
using html::Html;
using html::tag;
using knowledge::CarryOver;
namespace {

constexpr std::size_t k_most_findings_drawn = 24;

std::string scope_of(const CarryOver::Finding& finding, std::size_t variants)
{
    const std::vector<std::string>& values = finding.aspect_values;
    if (finding.aspect.empty()) {
        return finding.able < variants ? "all that tried it" : "all variants";
    }
    return finding.aspect + " " +
           (values.size() > 2 && knowledge::as_numbers(values) ? values.front() + " to " + values.back()
                                                               : support::join(values, ", "));
}

Html findings_figure(std::span<const CarryOver::Finding> findings, std::size_t variants)
{
    std::vector<std::string> labels;
    for (const CarryOver::Finding& finding : findings) {
        labels.push_back(html::shortened(finding.name, 30) + " = " + html::shortened(short_value(finding.value), 16));
    }
    html::Chart chart("The values that carry over, by their gain",
                      {.height = 20.0 * static_cast<double>(findings.size()), .right = 260},
                      {html::Scale::linear(0, 100 * findings.front().gain), "gain over its other values (%)"},
                      {html::Scale::rows(labels), ""});
    chart.add_legend_entry(html::Chart::Shape::box, "blue", "holds for all");
    chart.add_legend_entry(html::Chart::Shape::box, "best", "belongs to an aspect");
    for (std::size_t index = 0; index < findings.size(); ++index) {
        const CarryOver::Finding& finding = findings[index];
        const auto row = static_cast<double>(index);
        const std::string evidence = finding.agreeing == 0
                                         ? fmt::format("seen in the {} together", finding.able)
                                         : fmt::format("seen in {} of {}", finding.agreeing, finding.able);
        chart.box({0, row - 0.33}, {100 * finding.gain, row + 0.33}, {finding.aspect.empty() ? "blue" : "best"});
        chart.margin_note(row, fmt::format("for {}; {}", html::shortened(scope_of(finding, variants), 26), evidence));
        chart.row_tip(row, fmt::format("{} = {} for {}\ngains {:.0f} %; {}", finding.name,
                                       html::shortened(finding.value.str(), 200), scope_of(finding, variants),
                                       100 * finding.gain, evidence));
    }
    return html::figure(
        chart.html(),
        "The gain is a share of the best performance, with the other parameters at their best. On the right are the "
        "variants for which a value holds, and how many of those that tried the parameter show its gain by "
        "themselves. None of them is clearly better with another value.");
}

Html named_group(const std::string& heading, const std::string& meaning, const std::vector<std::string>& names)
{
    Html list;
    for (const std::string& name : names) {
        list += list.empty() ? "" : ", ";
        list += tag("code", {name});
    }
    return names.empty() ? Html() : tag("li", {tag("b", {heading}), " ", meaning, " ", list});
}

} // namespace

Html carry_over_section(const FamilyView& family)
{
    Html all;
    if (const auto known = knowledge::carry_over(family.related)) {
        const auto drawn = std::span(known->findings).first(std::min(known->findings.size(), k_most_findings_drawn));
        all +=
            drawn.empty() ? tag("p", {"No value is shown to carry over yet."}) : findings_figure(drawn, known->sources);
        if (drawn.size() < known->findings.size()) {
            all += tag("p.note",
                       {"Left out: ", html::counted(known->findings.size() - drawn.size(), "smaller gain"), "."});
        }
        all += tag("ul", {named_group("Not shown to matter.",
                                      "No value gains more than the uncertainty:", known->without_effect),
                          named_group("Tune for each variant.",
                                      "The good value differs, and no aspect explains how:", known->disputed)});
    } else if (!family.related.empty() || !family.shortages.empty()) {
        all += tag("p", {"This needs two variants with enough trials."});
    }
    for (const std::string& shortage : family.shortages) {
        all += tag("p.warning", {shortage});
    }
    return all;
}

} // namespace lamarck::report
