#pragma once

#include "models/rules/design.hpp"
#include "models/rules/options.hpp"

namespace lamarck::models {

/// Rules among which a regression can select: those that explain a response, and their closest alternatives.
struct RulePool {
    std::vector<Rule> rules;         ///< The empty one first.
    std::vector<double> penalties;   ///< For Regression::select. A rule seldom gains that much by chance.
    std::vector<std::size_t> chosen; ///< The best choice that was found.
    std::size_t most = 0;            ///< How many a regression should hold.
    std::vector<double> response;    ///< Without the trends within bands, and with outliers clipped.
    std::vector<double> excess;      ///< What was clipped from outliers.
};

/// Explains the response as a sum of few short rules. Like Friedman's MARS it extends the rules that it has by the
/// conditions that their residuals call for, and prunes. It also tries similar conditions in place of each chosen one,
/// since in a biased sample the first variable that fits is often the wrong one. `least_deviation` is as for a
/// Regression.
RulePool find_rules(const Design& design, std::vector<double> response, double least_deviation,
                    const RuleSearchOptions& options = {});

} // namespace lamarck::models
