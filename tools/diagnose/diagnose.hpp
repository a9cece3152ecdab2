#pragma once

#include "search/campaign/tune.hpp"
#include "tools/diagnose/copy/request.hpp"
#include "tools/diagnose/rules/diagnosis.hpp"

/// `lamarck diagnose`: from a problem to findings, and to a problem in which each remedy is a switch.
namespace lamarck::tools::diagnose {

struct DiagnosisResult {
    Diagnosis diagnosis;
    std::optional<search::SearchRequest> search; ///< It tries the remedies; nothing if there is none to try.
};

/// The text of the rules that lamarck comes with.
std::string_view shipped_rules();

/// Builds the problem in a copy of its files, runs it once plainly and once under perf, applies the rules, and stores
/// the diagnosis. Throws InputError that gives a remedy, Failure, or Cancelled.
DiagnosisResult diagnose_program(const Request& request, search::SearchContext context);

} // namespace lamarck::tools::diagnose
