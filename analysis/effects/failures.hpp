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

/// The clearest first. Each takes its trials away, so a value that merely came along with it is not blamed too.
std::vector<FailureRule> find_failure_rules(const Evidence& evidence);

} // namespace lamarck::analysis
