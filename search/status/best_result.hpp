#pragma once

#include "analysis/drift.hpp"
#include "analysis/nodes.hpp"
#include "results/selection.hpp"

namespace lamarck::search {

/// The answer to "what is best so far?" for one revision of a problem.
struct BestResult {
    results::Selection selection;
    results::Tally tally;
    std::optional<results::Trial> best;
    std::optional<results::Trial> baseline;
    std::optional<double> speedup;           ///< The verdict's, where there is one.
    std::optional<results::RaceResult> race; ///< The confirmation that chose the best.
    std::optional<analysis::Drift> drift;
    std::vector<analysis::NodeSpeed> nodes;               ///< Where a cluster's nodes were compared.
    std::vector<std::pair<results::Trial, double>> front; ///< With two objectives; each has the second one's value.

    /// Why the results are not current, a phrase each. Nothing where we cannot know, because someone else measured
    /// or a stage was not observed.
    std::optional<std::vector<std::string>> changes;
    std::optional<results::TrialKey> forbidden; ///< It would be the best, had the problem file not been edited.

    problems::Units units;
    std::optional<std::string> unchecked; ///< Why the comparison of outputs checks nothing, if it does not.

    support::Json json() const;
};

/// Leaves `changes` open. Throws InputError.
BestResult find_best_result(const results::Reader& reader, const results::Selector& selector);

/// The same among the configurations that obey the fixed parameters of one search.
BestResult find_best_result_of(const results::Reader& reader, results::RevisionKey revision, results::SearchKey search);

/// What has changed since the selected results were measured; see BestResult::changes.
std::optional<std::vector<std::string>> find_changes(const results::Selection& selection);

/// Sentences for a revision that has a gap, and for BestResult::forbidden.
std::string describe_gap(const results::Revision& revision);
std::string describe_forbidden(results::TrialKey trial);

/// A confirmation or comparison for scripts, in values of the objective.
support::Json race_json(const results::RaceResult& race, const problems::Goal& goal);

} // namespace lamarck::search
