#include "report/sections/sections.hpp"
#include "search/batch/chain.hpp"
#include "search/status/overview.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::report {
using html::Html;
using html::tag;
using results::StopReason;
namespace {

Html how_to_continue(const results::Reader& reader)
{
    return tag("span",
               {" To go on: ", tag("code", {search::batch::resume_command(std::filesystem::absolute(reader.file()))})});
}

std::string_view stop_phrase(StopReason stop_reason)
{
    switch (stop_reason) {
    case StopReason::failing:
        return "was given up, since its first trials all failed alike";
    case StopReason::differing:
        return "was given up, since the output of nearly all candidates differs from the baseline's";
    case StopReason::baseline_failed:
        return "was given up, since the baseline gave no output to compare with";
    case StopReason::input_changed:
        return "was stopped, since one of its inputs changed";
    case StopReason::disk_full:
        return "was stopped by a full disk";
    default:
        return "was interrupted";
    }
}

/// Problems that a later campaign has `taken_over` are no longer missing.
Html notice_of(const search::CampaignOverview& one, const std::set<std::string>& taken_over,
               const results::Reader& reader)
{
    Html all;
    std::vector<std::string> waiting;
    for (const results::Part& part : one.campaign.parts) {
        if (taken_over.contains(part.name)) {
            continue;
        }
        if (!part.fault.empty()) {
            all += tag("p.warning", {part.name, " was given up: ", html::shortened(part.fault, 600)});
        } else if (part.is_due) {
            waiting.push_back(part.name + (part.search ? "" : " (not begun)"));
        }
    }
    if (!waiting.empty() && one.campaign.parts.size() > 1) {
        const std::string rest = " Unfinished: " + support::join(waiting, ", ") + ".";
        all += one.is_running ? tag("p.note", {"The campaign is still running.", rest})
                              : tag("p.warning", {"A campaign was interrupted.", rest, how_to_continue(reader)});
    }
    return all;
}

} // namespace

Html stop_notice(const ProblemView& view)
{
    const std::vector<results::Search>& searches = view.best_result.selection.searches;
    const auto last = std::find_if(searches.begin(), searches.end(),
                                   [](const auto& search) { return search.kind == results::SearchKind::tune; });
    if (last == searches.end() || (last->stop_reason && results::is_complete(*last->stop_reason))) {
        return {};
    }
    const std::string name = fmt::format("Search {} ", number_of(last->key));
    for (const search::SearchOverview& one : search::brief_overview(view.reader, last->revision)) {
        if (one.search.key == last->key && one.process) {
            return tag("p.note", {name, "is still running."});
        }
    }
    return tag("p.warning", {name, stop_phrase(last->stop_reason.value_or(StopReason::interrupted)), ".",
                             last->merged ? Html() : how_to_continue(view.reader)});
}

Html campaign_notice(const results::Reader& reader)
{
    const std::vector<search::CampaignOverview> campaigns =
        search::campaign_overview(reader, search::brief_overview(reader));
    std::set<std::string> taken_over;
    Html all;
    for (auto one = campaigns.rbegin(); one != campaigns.rend(); ++one) {
        all += notice_of(*one, taken_over, reader);
        for (const results::Part& part : one->campaign.parts) {
            taken_over.insert(part.name);
        }
    }
    return all;
}

} // namespace lamarck::report
