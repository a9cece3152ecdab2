#include "report/report.hpp"

#include "html/chapter.hpp"
#include "problems/file/problem_file.hpp"
#include "problems/file/proxies.hpp"
#include "report/anonymity.hpp"
#include "report/sections/sections.hpp"
#include "results/diagnoses.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"
#include "tools/diagnose/sections.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/core.h>

namespace lamarck::report {
using html::Chapter;
using html::counted;
using html::Html;
using html::shortened;
using html::tag;
using results::Revision;
namespace {

struct SectionKind {
    std::string_view anchor;
    std::string_view title;
    Html (*body)(const ProblemView&);
};

constexpr std::array<SectionKind, 10> k_section_kinds{{{"answer", "Best configuration", best_section},
                                                       {"usage", "How to use it", usage_section},
                                                       {"convergence", "Convergence", convergence_section},
                                                       {"histogram", "Good and bad results", histogram_section},
                                                       {"relevance", "Relevance", relevance_section},
                                                       {"values", "Results by value", values_section},
                                                       {"failures", "Failures", failures_section},
                                                       {"front", "Pareto front", front_section},
                                                       {"roofline", "Roofline", roofline_section},
                                                       {"searches", "Searches", searches_section}}};

/// For each name and platform, the revision that `best` would show. In the order of their names.
std::vector<Revision> chosen_revisions(const results::Reader& reader, const results::Selector& selector)
{
    std::vector<Revision> all = reader.revisions();
    const std::string any_name = all.empty() ? "" : all.front().name;
    std::erase_if(all, [&](const Revision& one) {
        return problems::problem_of_proxy(one.name) ||
               !support::contains(support::to_lower(one.provenance.platform), support::to_lower(selector.platform));
    });
    if (!selector.problem.empty() || selector.revision || !selector.variant.empty()) {
        return {results::select(reader, selector).revision};
    }
    if (all.empty()) {
        // This throws. Naming a problem makes the message blame the platform, instead of asking for a problem.
        return {results::select(reader, {.problem = any_name, .platform = selector.platform}).revision};
    }
    std::stable_partition(all.begin(), all.end(), [&](const Revision& one) { return reader.was_tuned(one.key); });
    const auto identity = [](const Revision& one) { return std::tie(one.name, one.provenance.platform); };
    std::stable_sort(all.begin(), all.end(), [&](const auto& a, const auto& b) { return identity(a) < identity(b); });
    all.erase(
        std::unique(all.begin(), all.end(), [&](const auto& a, const auto& b) { return identity(a) == identity(b); }),
        all.end());
    return all;
}

std::string anchor_of(const Revision& revision)
{
    return fmt::format("r{}", number_of(revision.key));
}

std::string subtitle_of(const ProblemView& view)
{
    const Revision& revision = view.best_result.selection.revision;
    const auto objective_text = [](const Quantity& one) {
        return (one.is_maximised ? "maximise " : "minimise ") + one.name;
    };
    std::vector<std::string> parts{objective_text(view.objective) +
                                       (view.second ? " and " + objective_text(*view.second) : ""),
                                   counted(view.problem().space.parameters().size(), "parameter")};
    for (const auto& [name, value] : view.problem().aspects) {
        if (name != "platform") {
            parts.push_back(fmt::format("{} {}", name, value));
        }
    }
    if (revision.provenance.platform != problems::k_unknown_platform) {
        parts.push_back(revision.provenance.platform);
    }
    return support::join(parts, " · ");
}

std::vector<Html> overview_row(const ProblemView& view)
{
    const Revision& revision = view.best_result.selection.revision;
    const auto text = [&](const std::optional<results::Trial>& trial) {
        return trial && trial->cost ? view.objective.text(view.shown_cost(*trial)) : "–";
    };
    return {html::tag_with("a", {{"href", "#" + anchor_of(revision)}}, {revision.name}),
            shortened(revision.provenance.platform, 36),
            support::with_separators(results::total_of(view.best_result.tally)),
            text(view.best_result.baseline),
            text(view.best_result.best),
            tag("b", {gain_in_brief(view.best_result)})};
}

std::set<std::string> quantities_of(const ProblemView& view)
{
    const problems::Goal& goal = view.problem().goal;
    std::set<std::string> names(goal.needed_metrics.begin(), goal.needed_metrics.end());
    for (const problems::Objective& objective : {goal.objective, goal.second.value_or(goal.objective)}) {
        names.insert(support::replace_all(objective.formula.text(), "`", ""));
    }
    if (const auto& best = view.best_result.best; best && !best->outcome.samples.empty()) {
        for (const auto& metric : best->outcome.samples.front()) {
            names.insert(metric.first);
        }
    }
    return names;
}

/// The diagnoses that match a selector, and the searches of their remedies.
struct Diagnoses {
    Html chapters;
    std::vector<std::string> names;
    std::vector<Revision> searched;
};

Diagnoses chosen_diagnoses(const results::Reader& reader, const results::Selector& selector)
{
    Diagnoses chosen;
    std::error_code ignored;
    for (const results::StoredDiagnosis& stored : latest_diagnoses(reader)) {
        const auto diagnosis = tools::diagnose::Diagnosis::from_json(stored.findings);
        const auto remedy_result = tools::diagnose::find_remedy_result(reader, diagnosis);
        const std::string wanted =
            std::filesystem::is_regular_file(selector.problem, ignored)
                ? problems::read_problem(problems::load_definition(selector.problem, selector.variant)).name
                : selector.problem;
        if ((!wanted.empty() && wanted != stored.name &&
             (!remedy_result || wanted != reader.revision(remedy_result->revision).name)) ||
            (selector.revision && (!remedy_result || selector.revision != number_of(remedy_result->revision))) ||
            !support::contains(support::to_lower(stored.platform), support::to_lower(selector.platform))) {
            continue;
        }
        Chapter chapter(fmt::format("d{}", chosen.names.size() + 1));
        chapter.add("spots", "Hot spots", tools::diagnose::hot_spots_section(diagnosis));
        chapter.add("remedies", "Remedies", tools::diagnose::remedies_section(diagnosis, remedy_result));
        chapter.add("findings", "Findings", tools::diagnose::findings_section(diagnosis));
        chapter.add("rules", "Rules", tools::diagnose::rules_section(diagnosis));
        chosen.chapters += chapter.html(
            "Diagnosis of " + stored.name,
            support::join({shortened(diagnosis.configuration.str(), 200), describe_run(diagnosis), stored.platform},
                          " · "));
        chosen.names.push_back(stored.name);
        if (remedy_result) {
            chosen.searched.push_back(reader.revision(remedy_result->revision));
        }
    }
    return chosen;
}

/// A problem may have been diagnosed and never tuned.
std::vector<Revision> revisions_to_report(const Diagnoses& diagnoses, const results::Reader& reader,
                                          const results::Selector& selector)
{
    try {
        return chosen_revisions(reader, selector);
    } catch (const support::InputError&) {
        if (diagnoses.names.empty()) {
            throw;
        }
        return diagnoses.searched;
    }
}

} // namespace

Report write_report(const results::Reader& reader, const results::Selector& selector, const problems::Units& units)
{
    const Diagnoses diagnoses = chosen_diagnoses(reader, selector);
    Report report{.problems = revisions_to_report(diagnoses, reader, selector), .diagnoses = diagnoses.names.size()};
    const bool is_single = report.problems.size() == 1;
    std::vector<std::vector<Html>> rows;
    std::set<std::string> families;
    Html chapters;
    for (const Revision& revision : report.problems) {
        const ProblemView view(reader, revision.key, units);
        Chapter chapter(anchor_of(revision));
        for (const SectionKind& kind : k_section_kinds) {
            if (is_single && &kind == &k_section_kinds.back()) {
                chapter.add("family", "Related problems", family_section(reader, view.problem().family, revision.key));
            }
            chapter.add(kind.anchor, kind.title, kind.body(view));
        }
        chapters += chapter.html(revision.name, subtitle_of(view));
        rows.push_back(overview_row(view));
        report.quantities.merge(quantities_of(view));
        families.insert(view.problem().family);
        report.trials += results::total_of(view.best_result.tally);
    }
    const std::string title = is_single ? report.problems.front().name : reader.file().filename().string();
    Html front;
    const Html notice = selector.problem.empty() && !selector.revision ? campaign_notice(reader) : Html();
    if (report.problems.size() > 1) {
        Chapter chapter("all");
        chapter.add("answers", "Results",
                    html::table("table",
                                {"Problem", "Platform", ">Trials", ">Baseline", ">Best", ">Gain (95 % interval)"},
                                rows));
        for (auto family = families.begin(); family != families.end(); ++family) {
            chapter.add(fmt::format("family{}", std::distance(families.begin(), family)),
                        "Related problems: " + *family, family_section(reader, *family, std::nullopt));
        }
        front = chapter.html(title, counted(rows.size(), "problem") + " · " + counted(report.trials, "trial"));
    }
    const std::array scripts{html::k_report_js};
    const Html body = anonymised(tag("main", {notice, front, diagnoses.chapters, chapters}), reader);
    report.html = html::document(title + " – lamarck", body, scripts, html::content_policy(scripts));
    return report;
}

} // namespace lamarck::report
