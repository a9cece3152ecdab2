#include "report/report.hpp"

#include "html/chapter.hpp"
#include "problems/file/proxies.hpp"
#include "problems/file/variants.hpp"
#include "report/files/anonymity.hpp"
#include "report/sections/sections.hpp"
#include "results/diagnoses.hpp"
#include "support/formats/json_field.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"
#include "tools/diagnose/sections.hpp"

#include <algorithm>
#include <array>
#include <cstring>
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

/// The problems that a selector leaves of the file that it names.
std::set<std::string> variants_named_by(const results::Selector& selector)
{
    std::set<std::string> names;
    if (std::error_code ignored; !selector.revision && std::filesystem::is_regular_file(selector.problem, ignored)) {
        for (const problems::Definition& variant :
             problems::load_variants(selector.problem, std::span(&selector.variant, 1))) {
            names.insert(support::JsonField(variant.document).at("name").text());
        }
    }
    return names;
}

/// For each name and platform, the revision that `best` would show. In the order of their names.
std::vector<Revision> chosen_revisions(const results::Reader& reader, const results::Selector& selector)
{
    std::vector<Revision> all = reader.revisions();
    const std::string any_name = all.empty() ? "" : all.front().name;
    std::erase_if(all, [&](const Revision& one) {
        return problems::problem_of_proxy(one.name) ||
               !support::contains(support::to_lower(one.provenance.platform), support::to_lower(selector.platform));
    });
    if (const std::set<std::string> family = variants_named_by(selector); family.size() > 1) {
        std::erase_if(all, [&](const Revision& one) { return !family.contains(one.name); });
        if (all.empty()) {
            return {results::select(reader, {.problem = *family.begin(), .platform = selector.platform}).revision};
        }
    } else if (!selector.problem.empty() || selector.revision || !selector.variant.empty()) {
        return {results::select(reader, selector).revision};
    }
    if (all.empty()) {
        // This throws. Naming a problem makes the message blame the platform, instead of asking for a problem.
        return {results::select(reader, {.problem = any_name, .platform = selector.platform}).revision};
    }
    std::stable_partition(all.begin(), all.end(), [&](const Revision& one) { return reader.was_tuned(one.key); });
    const auto identity = [](const Revision& one) { return std::tie(one.name, one.provenance.platform); };
    std::stable_sort(all.begin(), all.end(), [&](const auto& a, const auto& b) {
        // So that size 64 comes before size 128.
        const int order = ::strverscmp(a.name.c_str(), b.name.c_str());
        return order != 0 ? order < 0 : identity(a) < identity(b);
    });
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
    for (const results::StoredDiagnosis& stored : latest_diagnoses(reader)) {
        const auto diagnosis = tools::diagnose::Diagnosis::from_json(stored.findings);
        const auto remedy_result = tools::diagnose::find_remedy_result(reader, diagnosis);
        std::set<std::string> wanted = variants_named_by(selector);
        wanted.insert(selector.problem);
        if ((!selector.problem.empty() && !wanted.contains(stored.name) &&
             (!remedy_result || !wanted.contains(reader.revision(remedy_result->revision).name))) ||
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

Html problem_chapter(const ProblemView& view, const std::string& anchor, bool is_single)
{
    const Revision& revision = view.best_result.selection.revision;
    Chapter chapter(anchor);
    for (const SectionKind& kind : k_section_kinds) {
        if (is_single && &kind == &k_section_kinds.back()) {
            const FamilyView family = family_view(view.reader, view.problem().family);
            chapter.add("carry-over", "What carries over in its family", carry_over_section(family));
            chapter.add("family", "Related problems", family_section(family, revision.key));
        }
        chapter.add(kind.anchor, kind.title, kind.body(view));
    }
    return chapter.html(revision.name, subtitle_of(view));
}

Html overview_chapter(const results::Reader& reader, std::span<const ProblemSummary> problems, std::size_t trials)
{
    std::map<std::string, std::vector<ProblemSummary>> families;
    for (const ProblemSummary& problem : problems) {
        families[problem.family].push_back(problem);
    }
    const bool is_one_family = families.size() == 1;
    Chapter chapter("all");
    chapter.add("answers", "Results", results_section(problems));
    std::size_t number = 0;
    for (const auto& [name, members] : families) {
        const FamilyView family = members.size() > 1 ? family_view(reader, name) : FamilyView();
        const std::string suffix = is_one_family ? "" : ": " + name;
        chapter.add(fmt::format("winners{}", number), "Winners side by side" + suffix, winners_section(members));
        chapter.add(fmt::format("carry-over{}", number), "What carries over" + suffix, carry_over_section(family));
        chapter.add(fmt::format("family{}", number), "Related problems" + suffix, family_section(family, std::nullopt));
        ++number;
    }
    return chapter.html(is_one_family ? families.begin()->first : reader.file().filename().string(),
                        counted(problems.size(), is_one_family ? "variant" : "problem") + " · " +
                            counted(trials, "trial"));
}

std::string page_of(const std::string& title, const Html& content, const results::Reader& reader)
{
    const std::array scripts{html::k_report_js};
    return html::document(title + " – lamarck", anonymised(tag("main", {content}), reader), scripts,
                          html::content_policy(scripts));
}

} // namespace

Report write_report(const results::Reader& reader, const results::Selector& selector, const problems::Units& units)
{
    const Diagnoses diagnoses = chosen_diagnoses(reader, selector);
    Report report{.problems = revisions_to_report(diagnoses, reader, selector), .diagnoses = diagnoses.names.size()};
    const bool is_single = report.problems.size() == 1;
    std::vector<ProblemSummary> summaries;
    Html chapters;
    for (const Revision& revision : report.problems) {
        ProblemView view(reader, search::find_best_result(reader, {.revision = number_of(revision.key)}), units);
        view.keeps_order = !is_single;
        chapters += problem_chapter(view, anchor_of(revision), is_single);
        summaries.push_back(summary_of(view, anchor_of(revision)));
        report.quantities.merge(quantities_of(view));
        report.trials += results::total_of(view.best_result.tally);
    }
    Html content = selector.problem.empty() && !selector.revision ? campaign_notice(reader) : Html();
    content += summaries.size() > 1 ? overview_chapter(reader, summaries, report.trials) : Html();
    content += diagnoses.chapters;
    report.html = page_of(is_single ? report.problems.front().name : reader.file().filename().string(),
                          content += chapters, reader);
    return report;
}

std::string write_search_report(const results::Reader& reader, const results::Search& search,
                                const problems::Units& units)
{
    if (search.plan.fixed_parameters.empty()) {
        return write_report(reader, results::Selector{.revision = number_of(search.revision)}, units).html;
    }
    const ProblemView view(reader, search::find_best_result_of(reader, search.revision, search.key), units);
    return page_of(view.best_result.selection.revision.name,
                   problem_chapter(view, fmt::format("s{}", number_of(search.key)), true), reader);
}

} // namespace lamarck::report
