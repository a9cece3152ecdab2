#pragma once

#include "report/sections/problem_view.hpp"

/// The body of each section, in a source file of its name. One that has nothing to show is empty, and is left out.
namespace lamarck::report {

html::Html answer_section(const Study& study);
html::Html usage_section(const Study& study);
html::Html convergence_section(const Study& study);
html::Html histogram_section(const Study& study);
html::Html relevance_section(const Study& study);
html::Html values_section(const Study& study);
html::Html failures_section(const Study& study);
html::Html front_section(const Study& study);
html::Html roofline_section(const Study& study);
html::Html searches_section(const Study& study);

/// `focus` is the problem that a report of only one is about.
html::Html family_section(const results::Reader& reader, const std::string& family,
                          std::optional<results::RevisionKey> focus);

/// "1.52× (1.41 to 1.60)", "no significant gain" or the like.
std::string gain_in_brief(const search::Standing& standing);

/// Up to this many trials get a dot and a tip each.
constexpr std::size_t k_most_single_dots = 600;

/// Empty unless the problem's last search is running or did not come to its end.
html::Html ending_notice(const Study& study);

/// The problems that campaigns gave up or have not finished.
html::Html campaign_notice(const results::Reader& reader);

} // namespace lamarck::report
