#pragma once

#include "analysis/evidence.hpp"

namespace lamarck::analysis {

/// One assignment, or two together, under which trials fail more often than chance explains.
struct FailureRule {
    struct Part {
        std::string name;
        Level level;
    };

    std::vector<Part> parts;

    /// All four leave out the trials of the failure rules before it. The others are those without these assignments.
    std::size_t trials = 0;
    std::size_t failures = 0;
    std::size_t other_trials = 0;
    std::size_t other_failures = 0;
    problems::Status status{}; ///< The commonest among its failures.
};

struct FailureRuleOptions {
    std::size_t most_rules = 12;     ///< The search ends after this many.
    std::size_t fewest_failures = 3; ///< That a rule must cover.
    double least_g_statistic = 6;    ///< That a rule needs, on top of a penalty for the number of assignments.
};

/// The clearest first. The trials of each are left out for the next, so a value that is merely correlated with it gets
/// no rule.
std::vector<FailureRule> find_failure_rules(const Evidence& evidence, const FailureRuleOptions& options = {});

} // namespace lamarck::analysis
