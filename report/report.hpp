#pragma once

#include "problems/units.hpp"
#include "results/selection.hpp"

#include <set>

/// The HTML report. To add a section, give it a file in sections/ and a line in report.cpp.
namespace lamarck::report {

struct Report {
    std::string html;
    std::vector<results::Revision> problems;
    std::size_t trials = 0;
    std::size_t diagnoses = 0;
    std::set<std::string> quantities; ///< The metrics and objectives, which a unit can belong to.
};

/// Reports on the problem or the variants that `selector` names, or else on every problem and platform that matches it.
/// The page is self-contained, and the same results give the same bytes. Throws InputError as results::select does.
Report write_report(const results::Reader& reader, const results::Selector& selector,
                    const problems::Units& units = {});

/// The page for a search: that of its problem, among the configurations that have its fixed values.
std::string write_search_report(const results::Reader& reader, const results::Search& search,
                                const problems::Units& units = {});

} // namespace lamarck::report
