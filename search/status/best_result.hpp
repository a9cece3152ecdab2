#pragma once

#include "analysis/drift.hpp"
#include "analysis/nodes.hpp"
#include "results/selection.hpp"

namespace lamarck::search {

/// The best result so far for one revision of a problem.
struct BestResult {
    results::Selection selection;
    results::Tally tally;
    std::optional<results::Trial> best;
    std::optional<results::Trial> baseline;
    std::optional<double> speedup;           ///< From the confirmation, if there was one.
    std::optional<results::RaceResult> race; ///< The confirmation that chose the best.
    std::optional<analysis::Drift> drift;
    std::vector<analysis::NodeSpeed> nodes;               ///< Where a cluster's nodes were compared.
    std::vector<std::pair<results::Trial, double>> front; ///< With two objectives; each has the second one's value.

    /// Why the results are out of date, one phrase each. Nothing if that is unknown, because another program measured
    /// or a stage was not observed.
    std::optional<std::vector<std::string>> changes;
    std::optional<results::TrialKey> forbidden; ///< The best trial, if the edited problem file forbids it.

    problems::Units units;
    std::optional<std::string> unchecked; ///< Why the comparison of outputs checks nothing, if it does not.

    support::Json json() const;
};

/// Does not fill in `changes`; see find_changes(). Throws InputError.
BestResult find_best_result(const results::Reader& reader, const results::Selector& selector);

/// The same among the configurations that obey the fixed parameters of one search.
BestResult find_best_result_of(const results::Reader& reader, results::RevisionKey revision, results::SearchKey search);

/// What has changed since the selected results were measured; see BestResult::changes.
std::optional<std::vector<std::string>> find_changes(const results::Selection& selection);

/// Sentences for a revision whose inputs were not all observed, and for BestResult::forbidden.
std::string describe_gap(const results::Revision& revision);
std::string describe_forbidden(results::TrialKey trial);

/// The cost that is shown for a working trial everywhere. It comes from the confirmation's runs if the trial had any,
/// since a search's own measurements are biased in favour of its winner.
double shown_cost(const results::Trial& trial, const std::optional<results::RaceResult>& race);

/// The trial's runs in the confirmation; none if it took no part or failed there.
std::span<const double> fresh_costs(results::TrialKey trial, const std::optional<results::RaceResult>& race);

/// A sentence on why the speed-up is not the ratio of the two shown figures. Nothing if it is, up to rounding.
std::optional<std::string> explain_speedup(const BestResult& best_result);

/// A confirmation or comparison as JSON, with values of the objective instead of costs.
support::Json race_json(const results::RaceResult& race, const problems::Goal& goal);

} // namespace lamarck::search
