#pragma once

#include "search/compare/verification.hpp"

/// How `lamarck analyze` shows its results to people.
namespace lamarck::cli {

/// Without `is_complete`, it lists the values of only the parameters that matter, and few interactions.
void print_findings(const results::Selection& selection, const analysis::Findings& findings, bool is_complete);

/// Class by class.
void print_relevance(const analysis::Relevance& relevance);
void print_verification(const search::Verification& verification, const problems::Goal& goal);

} // namespace lamarck::cli
