#pragma once

#include "analysis/bottlenecks/diagnosis.hpp"
#include "service/tune.hpp"

/// `lamarck diagnose`: from a problem to findings, and to a problem in which each remedy is a switch.
namespace lamarck::service::diagnose {

using analysis::bottlenecks::Diagnosis;

struct Request {
    SearchRequest search;              ///< With the user's problem.
    std::vector<std::string> settings; ///< They change the baseline, as for choose_configuration().
    std::vector<std::filesystem::path> rule_files;
    std::vector<std::filesystem::path> metric_files;
    std::vector<std::string> events;   ///< Further counters, each as `EVENT` or `METRIC=EVENT`.
    std::filesystem::path tree;        ///< What the build may need; by default the problem's folder.
    std::vector<std::string> excluded; ///< Patterns for paths or names in the tree.
    bool is_unconfined = false;        ///< The kernel is not asked to protect the tree.
};

struct Examination {
    Diagnosis diagnosis;
    std::optional<SearchRequest> search; ///< It tries the remedies; nothing if there is none to try.
};

/// The text of the rules that lamarck comes with.
std::string_view shipped_rules();

/// Builds the problem in a copy of its files, runs it once plainly and once under perf, applies the rules, and stores
/// the diagnosis. Throws InputError that gives a remedy, Failure, or Cancelled.
Examination examine_program(const Request& request, Audience audience);

} // namespace lamarck::service::diagnose
