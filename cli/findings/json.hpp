#pragma once

#include "search/compare/verification.hpp"

/// How `lamarck analyze` gives its results to scripts. docs/analysis.md lists the members.
namespace lamarck::cli {

support::Json findings_json(const results::Selection& selection, const analysis::Findings& findings);
support::Json scores_json(const analysis::Relevance& relevance);
support::Json verification_json(const search::Verification& verification);

} // namespace lamarck::cli
