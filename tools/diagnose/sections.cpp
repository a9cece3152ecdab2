#include "tools/diagnose/sections.hpp"

#include "html/chart.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace lamarck::tools::diagnose {
using html::folded;
using html::Html;
using html::tag;
namespace {

constexpr std::size_t k_most_spots_drawn = 15;

struct TimeKind {
    const char* metric;
    const char* style;
    const char* label;
};

constexpr std::array<TimeKind, 5> k_time_kinds{{{"compute_share", "blue", "own code"},
                                                {"library_share", "sky", "libraries"},
                                                {"mpi_share", "best", "MPI"},
                                                {"io_share", "failure", "I/O"},
                                                {"sync_share", "grey", "waiting for threads"}}};

Html patch_html(const std::string& patch)
{
    Html lines;
    for (const std::string_view line : support::split_lines(patch)) {
        const bool is_heading = line.starts_with("+++ ") || line.starts_with("--- ") || line.starts_with("@@");
        lines += tag(is_heading              ? "span.faint"
                     : line.starts_with('+') ? "ins"
                     : line.starts_with('-') ? "del"
                                             : "span",
                     {line, "\n"});
    }
    return tag("pre.log", {lines});
}

Html remedy_item(const Remedy& remedy)
{
    const std::string kind =
        remedy.refusal.empty() ? remedy_kind_names()[static_cast<std::size_t>(remedy.kind)] : "declined";
    return tag("li", {tag("span.faint", {kind, " "}), remedy.name.empty() ? Html() : tag("code", {remedy.name, ": "}),
                      remedy.kind == Remedy::Kind::setting ? tag("code", {remedy.text}) : Html(remedy.text),
                      remedy.refusal.empty() ? Html() : tag("span.faint", {" (", remedy.refusal, ")"})});
}

Html finding_html(const Finding& finding)
{
    Html remedies;
    for (const Remedy& remedy : finding.remedies) {
        remedies += remedy_item(remedy);
    }
    const std::string thresholds = finding.thresholds.empty() ? "" : "\nwith " + describe_metrics(finding.thresholds);
    return tag("div.cause",
               {tag("p", {tag("b", {finding.title, ". "}), finding.explanation}),
                folded(tag("code", {describe_metrics(finding.outcome.evidence)}),
                       tag("pre.log", {finding.outcome.rule, ": ", finding.outcome.condition, thresholds})),
                tag("ul", {remedies})});
}

Html spot_heading(const HotSpot& spot)
{
    Html all = tag("h3", {spot.share ? percent(spot.share) + " · " : "", place_of(spot), " ",
                          tag("span.faint", {describe_region(spot)})});
    const std::string lines = spot.lines.empty() ? "" : "Time at " + describe_lines(spot) + ". ";
    const std::string remarks = spot.remarks.empty() ? "" : "The compiler says: " + support::join(spot.remarks, "; ");
    return all += (lines + remarks).empty() ? Html() : tag("p.note", {lines, remarks});
}

} // namespace

Html remedies_section(const Diagnosis& diagnosis, const std::optional<RemedyResult>& result)
{
    std::vector<std::vector<Html>> rows;
    Html patches;
    for (const Remedy* remedy : diagnosis.switches()) {
        const bool is_chosen = result && !result->chosen.get(remedy->name).is_none();
        rows.push_back(
            {tag("code", {remedy->name}),
             remedy->kind == Remedy::Kind::setting ? tag("code", {remedy->text}) : Html(remedy->text),
             tag(is_chosen ? "b" : "span.faint", {result ? result->switch_statuses.at(remedy->name) : "not tried"})});
        if (!remedy->patch_file.empty()) {
            patches += folded("The patch of " + remedy->name,
                              tag("div", {tag("p.note", {remedy->patch_file}),
                                          remedy->patch.empty() ? Html() : patch_html(remedy->patch)}));
        }
    }
    if (rows.empty()) {
        return {};
    }
    return tag("div",
               {tag("p", {tag("b", {"Result: "}), result ? describe(*result) : "no search has tried them yet", "."}),
                html::table("table.remedies", {"Switch", "What it does", "Outcome"}, rows), patches});
}

Html hot_spots_section(const Diagnosis& diagnosis)
{
    const auto spots = std::span(diagnosis.spots).subspan(1, std::min(diagnosis.spots.size() - 1, k_most_spots_drawn));
    if (spots.empty() || !spots.front().share) {
        return {};
    }
    std::vector<std::string> labels;
    for (const HotSpot& spot : spots) {
        labels.push_back(html::shortened(place_of(spot) + " " + spot.region.routine, 44));
    }
    html::Chart chart("Hot spots by share of run time",
                      {.height = 20.0 * static_cast<double>(spots.size()), .right = 56},
                      {html::Scale::counting(0, 100 * *spots.front().share), "share of run time (%)"},
                      {html::Scale::rows(labels), ""});
    for (const TimeKind& kind : k_time_kinds) {
        chart.add_legend_entry(html::Chart::Shape::box, kind.style, kind.label);
    }
    for (std::size_t index = 0; index < spots.size(); ++index) {
        const auto row = static_cast<double>(index);
        double start = 0;
        for (const TimeKind& kind : k_time_kinds) {
            const double width = 100 * spots[index].share.value_or(0) * spots[index].metrics.get(kind.metric).real();
            if (width > 0) {
                chart.box({start, row - 0.33}, {start + width, row + 0.33}, {kind.style});
            }
            start += width;
        }
        chart.margin_note(row, percent(spots[index].share));
        chart.row_tip(row, describe_metrics(spots[index].metrics));
    }
    return html::figure(chart.html(),
                        "Each loop without the loops in it, and each routine without its loops. Time in a "
                        "library counts for the line that called it.");
}

Html findings_section(const Diagnosis& diagnosis)
{
    Html all = diagnosis.findings.empty() ? tag("p", {"No rule fires."}) : Html();
    for (const std::string& note : diagnosis.notes) {
        all += tag("p.warning", {note});
    }
    std::optional<std::size_t> last;
    for (const Finding& finding : diagnosis.findings) {
        all += last == finding.spot ? Html() : spot_heading(diagnosis.spots[finding.spot]);
        all += finding_html(finding);
        last = finding.spot;
    }
    return all;
}

Html rules_section(const Diagnosis& diagnosis)
{
    std::vector<std::vector<Html>> rows;
    rows.reserve(diagnosis.tallies.size());
    for (const RuleTally& tally : diagnosis.tallies) {
        rows.push_back({tag("code", {tally.rule}), std::to_string(tally.fired), std::to_string(tally.not_fired),
                        std::to_string(tally.not_applicable), tag("code", {support::join(tally.missing, ", ")})});
    }
    Html all = html::table("table", {"Rule", ">Fired", ">Did not", ">Not applicable", "For lack of"}, rows);
    return all +=
           folded("Metrics of the whole program", tag("pre.log", {describe_metrics(diagnosis.spots.front().metrics)}));
}

} // namespace lamarck::tools::diagnose
