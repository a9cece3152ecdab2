// The sections that compare the answers of several problems.

#include "problems/file/variants.hpp"
#include "report/sections/sections.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::report {
using html::Html;
using html::tag;
namespace {

constexpr std::size_t k_winners_in_table = 6;
constexpr std::size_t k_winner_tables_open = 2;

Html currency_of(const search::BestResult& best_result)
{
    if (!best_result.changes) {
        return tag("span.faint", {"not known"});
    }
    return best_result.changes->empty()
               ? Html("current")
               : html::tag_with("b.stale", {{"title", support::join(*best_result.changes, "; ")}}, {"not current"});
}

/// Its values of the aspects in which the problems differ, if those tell all of them apart; otherwise its name.
std::vector<std::string> short_names(std::span<const ProblemSummary> problems)
{
    std::vector<std::string> names;
    for (const ProblemSummary& problem : problems) {
        std::vector<std::string> parts;
        for (const auto& aspect : problem.aspects) {
            if (!std::all_of(problems.begin(), problems.end(), [&](const ProblemSummary& other) {
                    return problems::has_aspects(other.aspects, {aspect});
                })) {
                parts.push_back(support::parse_real(aspect.second) ? aspect.first + " " + aspect.second
                                                                   : aspect.second);
            }
        }
        names.push_back(support::join(parts, ", "));
    }
    if (const std::set distinct(names.begin(), names.end()); distinct.size() < names.size() || distinct.contains("")) {
        std::transform(problems.begin(), problems.end(), names.begin(), [&](const ProblemSummary& one) {
            const auto is_namesake = [&](const ProblemSummary& other) {
                return &other != &one && other.revision.name == one.revision.name;
            };
            return one.revision.name + (std::any_of(problems.begin(), problems.end(), is_namesake)
                                            ? " on " + one.revision.provenance.platform
                                            : "");
        });
    }
    return names;
}

Html winners_table(std::span<const ProblemSummary> problems, std::span<const std::string> names,
                   const std::vector<std::string>& parameters)
{
    std::vector<std::string> headings{"Parameter"};
    for (const std::string& name : names) {
        // A heading that starts with '>' would be that of numbers.
        headings.push_back(" " + html::shortened(name, 48));
    }
    std::vector<std::vector<Html>> rows;
    for (const std::string& parameter : parameters) {
        std::vector<Html>& row = rows.emplace_back(1, tag("code", {parameter}));
        for (const ProblemSummary& problem : problems) {
            const problems::Value value = problem.winner.get(parameter);
            const Html text =
                value.is_none() ? tag("span.faint", {"–"}) : tag("code", {html::shortened(short_value(value), 40)});
            row.push_back(value.is_none() || problem.baseline.empty() || value == problem.baseline.get(parameter)
                              ? text
                              : tag("b", {text}));
        }
    }
    return html::table("table.winners", headings, rows);
}

} // namespace

ProblemSummary summary_of(const ProblemView& view, const std::string& anchor)
{
    const problems::Problem& problem = view.problem();
    const auto text = [&](std::optional<double> cost) { return cost ? view.objective.text(*cost) : "–"; };
    ProblemSummary summary{view.best_result.selection.revision,
                           problem.family,
                           problem.aspects,
                           {},
                           view.winner(),
                           problem.baseline ? problem.space.searched(*problem.baseline) : problems::Assignment()};
    for (const problems::Parameter& parameter : problem.space.parameters()) {
        summary.parameters.push_back(parameter.name);
    }
    summary.row = {html::tag_with("a", {{"href", "#" + anchor}}, {summary.revision.name}),
                   support::with_separators(results::total_of(view.best_result.tally)),
                   text(view.baseline_cost()),
                   text(view.best_cost()),
                   tag("b", {gain_in_brief(view.best_result)}),
                   currency_of(view.best_result)};
    return summary;
}

Html results_section(std::span<const ProblemSummary> problems)
{
    const std::string& platform = problems.front().revision.provenance.platform;
    const bool is_one_platform = std::all_of(problems.begin(), problems.end(), [&](const auto& one) {
        return one.revision.provenance.platform == platform;
    });
    std::vector<std::string> headings{"Problem",     ">Trials", ">Baseline", ">Best", ">Gain (95 % interval)",
                                      "Results are", "Platform"};
    headings.resize(headings.size() - (is_one_platform ? 1 : 0));
    std::vector<std::vector<Html>> rows;
    for (const ProblemSummary& problem : problems) {
        rows.push_back(problem.row);
        if (!is_one_platform) {
            rows.back().emplace_back(html::shortened(problem.revision.provenance.platform, 36));
        }
    }
    Html all = html::table("table.results", headings, rows);
    return all +=
           tag("p.note",
               {"The baseline is the configuration from before tuning. A gain with an interval is the median ratio "
                "over all pairs of fresh runs, so it can differ from the baseline divided by the best. Results are "
                "current until a file that they rest on changes.",
                is_one_platform && platform != problems::k_unknown_platform ? " Measured on " + platform + "." : ""});
}

Html winners_section(std::span<const ProblemSummary> problems)
{
    std::vector<std::string> parameters;
    for (const ProblemSummary& problem : problems) {
        std::copy_if(problem.parameters.begin(), problem.parameters.end(), std::back_inserter(parameters),
                     [&](const std::string& name) { return !support::is_among(name, parameters); });
    }
    std::erase_if(parameters, [&](const std::string& name) {
        return std::all_of(problems.begin(), problems.end(),
                           [&](const auto& one) { return one.winner.get(name).is_none(); });
    });
    if (problems.size() < 2 || parameters.empty()) {
        return {};
    }
    const std::vector<std::string> names = short_names(problems);
    Html all;
    for (std::size_t first = 0; first < problems.size(); first += k_winners_in_table) {
        const std::size_t count = std::min(k_winners_in_table, problems.size() - first);
        const Html table =
            winners_table(problems.subspan(first, count), std::span(names).subspan(first, count), parameters);
        all += first < k_winner_tables_open * k_winners_in_table
                   ? table
                   : html::folded(fmt::format("From {} to {}", names[first], names[first + count - 1]), table);
    }
    return all +=
           tag("p.note", {"Bold values differ from the baseline. A dash is a parameter that the winner does not use."});
}

} // namespace lamarck::report
