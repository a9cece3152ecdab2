#include "report/sections/sections.hpp"
#include "results/input_records.hpp"
#include "search/status/overview.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::report {
using html::Html;
using html::tag;
using search::SearchOverview;
namespace {

constexpr std::size_t k_most_searches_listed = 50;

std::vector<Html> search_row(const ProblemView& view, const SearchOverview& one)
{
    const results::Search& search = one.search;
    const ga::Settings& settings = search.plan.settings;
    const std::string method =
        search.kind == results::SearchKind::import
            ? "imported"
            : fmt::format("{}, {}, seed {}", ga::strategy_names()[static_cast<std::size_t>(settings.strategy)],
                          html::counted(settings.populations, "population"), settings.seed);
    const support::Json* host = search.machine.find("host");
    return {std::to_string(number_of(search.key)),
            support::replace_all(search.started.substr(0, 16), "T", " "),
            method + (search.plan.fixed_parameters.empty()
                          ? ""
                          : "; fixed " + html::shortened(search.plan.fixed_parameters.str(), 200)),
            host != nullptr && host->as<std::string>() != nullptr ? *host->as<std::string>() : "",
            support::with_separators(results::total_of(one.tally)),
            support::format_duration(search.seconds),
            one.best ? view.objective.text(view.objective.value_of(*one.best)) : "–",
            one.state()};
}

} // namespace

Html searches_section(const ProblemView& view)
{
    const results::Selection& selection = view.best_result.selection;
    const std::vector<SearchOverview> searches = search::brief_overview(view.reader, selection.revision.key);
    std::vector<std::vector<Html>> rows;
    for (const SearchOverview& one : std::span(searches).last(std::min(searches.size(), k_most_searches_listed))) {
        rows.push_back(search_row(view, one));
    }
    Html all = html::table(
        "table", {">Search", "Started (UTC)", "Method", "Host", ">Trials", ">Time", ">Best", "Stop reason"}, rows);
    if (searches.size() > rows.size()) {
        all += tag("p.note", {fmt::format("These are the last {} of {}.", rows.size(), searches.size())});
    }
    for (const results::Revision& other : selection.others) {
        all += tag("p.note", {fmt::format("Revision {} is kept apart from these results: {}.", number_of(other.key),
                                          results::why_separate(other, selection.revision))});
    }
    if (view.objective.unit.empty() && view.best_result.best) {
        all += tag("p.note", {"The unit of ", tag("code", {view.objective.name}), " is not known. Name it under ",
                              tag("code", {"units"}), " in the problem file, or with ", tag("code", {"--unit"}), "."});
    }
    return all;
}

} // namespace lamarck::report
