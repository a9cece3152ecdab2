#pragma once

#include "knowledge/family.hpp"
#include "report/sections/problem_view.hpp"

/// Each function gives the body of one section, and has a source file of its name. An empty section is left out.
namespace lamarck::report {

html::Html best_section(const ProblemView& view);
html::Html usage_section(const ProblemView& view);
html::Html convergence_section(const ProblemView& view);
html::Html histogram_section(const ProblemView& view);
html::Html relevance_section(const ProblemView& view);
html::Html values_section(const ProblemView& view);
html::Html failures_section(const ProblemView& view);
html::Html front_section(const ProblemView& view);
html::Html roofline_section(const ProblemView& view);
html::Html searches_section(const ProblemView& view);

/// What the overview keeps of a problem.
struct ProblemSummary {
    results::Revision revision;
    std::string family;
    problems::Aspects aspects;
    std::vector<std::string> parameters; ///< In the order of its file.
    problems::Assignment winner;
    problems::Assignment baseline;
    std::vector<html::Html> row; ///< Of the table of results.
};

ProblemSummary summary_of(const ProblemView& view, const std::string& anchor);
html::Html results_section(std::span<const ProblemSummary> problems);
html::Html winners_section(std::span<const ProblemSummary> problems);

/// A family's results, as its sections need them.
struct FamilyView {
    std::vector<knowledge::RelatedProblem> related; ///< Without proxies.
    std::vector<std::string> shortages;             ///< A sentence for each problem that has too few trials.
};

/// Empty for a problem that is alone in its family.
FamilyView family_view(const results::Reader& reader, const std::string& family);
html::Html carry_over_section(const FamilyView& family);

/// `focus` is the problem to highlight, if the report is about only one.
html::Html family_section(const FamilyView& family, std::optional<results::RevisionKey> focus);

/// "1.52× (1.41 to 1.60)", "no significant gain" or the like.
std::string gain_in_brief(const search::BestResult& best_result);

/// Up to this many trials get a dot and a tooltip each.
constexpr std::size_t k_most_single_dots = 600;

/// Empty unless the problem's last search is running or is not complete.
html::Html stop_notice(const ProblemView& view);

/// The problems that campaigns gave up or have not finished.
html::Html campaign_notice(const results::Reader& reader);

} // namespace lamarck::report
