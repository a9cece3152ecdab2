#pragma once

#include "report/sections/problem_view.hpp"

/// The body of each section, in a source file of its name. One that has nothing to show is empty, and is left out.
namespace lamarck::report {

html::Html answer_section(const ProblemView& view);
html::Html usage_section(const ProblemView& view);
html::Html convergence_section(const ProblemView& view);
html::Html histogram_section(const ProblemView& view);
html::Html relevance_section(const ProblemView& view);
html::Html values_section(const ProblemView& view);
html::Html failures_section(const ProblemView& view);
html::Html front_section(const ProblemView& view);
html::Html roofline_section(const ProblemView& view);
html::Html searches_section(const ProblemView& view);

/// `focus` is the problem that a report of only one is about.
html::Html family_section(const results::Reader& reader, const std::string& family,
                          std::optional<results::RevisionKey> focus);

/// "1.52× (1.41 to 1.60)", "no significant gain" or the like.
std::string gain_in_brief(const search::BestResult& best_result);

/// Up to this many trials get a dot and a tip each.
constexpr std::size_t k_most_single_dots = 600;

/// Empty unless the problem's last search is running or did not come to its end.
html::Html stop_notice(const ProblemView& view);

/// The problems that campaigns gave up or have not finished.
html::Html campaign_notice(const results::Reader& reader);

} // namespace lamarck::report
