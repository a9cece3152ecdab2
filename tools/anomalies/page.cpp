#include "tools/anomalies/page.hpp"

#include "html/chapter.hpp"
#include "support/text.hpp"
#include "tools/anomalies/figures.hpp"
#include "tools/anomalies/tables.hpp"

#include <array>
#include <filesystem>

namespace lamarck::tools::anomalies {
using html::Html;
using html::tag;
namespace {

constexpr std::size_t k_most_rows_on_page = 100;

Html findings_html(const AnomalyReport& report)
{
    Html html;
    for (const std::string& warning : report.trace.warnings) {
        html += tag("p.warning", {warning});
    }
    html += report.causes.empty() ? tag("p", {no_cause_message(report)}) : Html();
    for (const Finding& one : all_findings(report)) {
        const std::string evidence =
            support::replace_all(one.evidence, " %", std::string(support::k_no_break_space) + "%");
        html += tag("div.finding",
                    {tag("h3", {one.headline}), tag("p", {evidence}), tag("p", {tag("b", {"Try: "}), one.advice})});
    }
    return html;
}

Html table_html(const Table& table)
{
    std::vector<std::vector<Html>> rows;
    rows.reserve(table.rows.size());
    for (const std::vector<std::string>& row : table.rows) {
        rows.emplace_back(row.begin(), row.end());
    }
    Html html = html::table("table", table.headings, rows);
    return html += table.note.empty() ? Html() : tag("p.note", {table.note});
}

} // namespace

std::string page_of(const AnomalyReport& report, std::size_t worst)
{
    html::Chapter chapter("trace");
    chapter.add("findings", "Findings", findings_html(report));
    chapter.add("space-time", "Space and time", space_time_figures(report));
    chapter.add("histograms", "Durations", histogram_figure(report));
    chapter.add("sizes", "Sizes", size_figure(report));
    chapter.add("course", "Course of the run", time_series_figures(report));
    std::size_t number = 0;
    for (const Table& table : tables_of(report, k_most_rows_on_page, worst)) {
        chapter.add("table" + std::to_string(++number), table.title, table_html(table));
    }
    const traces::Trace& trace = report.trace;
    const std::string title =
        "Anomalies in " + (trace.is_database() ? trace.name : std::filesystem::path(trace.name).filename().string());
    const Html subtitle = tag("span", {tag("b", {summary_line(report)}), ". ", describe_method(report)});
    const std::array scripts{html::k_report_js};
    return html::document(title + " – lamarck", tag("main", {chapter.html(title, subtitle)}), scripts,
                          html::content_policy(scripts));
}

} // namespace lamarck::tools::anomalies
