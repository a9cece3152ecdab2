#pragma once

#include "analysis/findings/findings.hpp"
#include "html/chart.hpp"
#include "problems/units.hpp"
#include "search/status/best_result.hpp"

namespace lamarck::report {

/// An objective, as figures name it.
struct Quantity {
    std::string name;
    std::string unit; ///< Empty if it is not known.
    bool is_maximised = false;

    /// Turns a cost into the objective's value, or a value into its cost.
    double value_of(double cost) const { return is_maximised ? -cost : cost; }

    /// "time (s)".
    std::string title() const;
    /// With the direction, and the kind of scale where that is not linear.
    html::Axis axis(const html::Scale& scale) const;
    /// "0.25 s".
    std::string text(double cost) const;
};

/// The data of one problem that the report's sections use.
class ProblemView {
public:
    /// The reader must outlive it. The `given` units take precedence over the problem's.
    ProblemView(const results::Reader& source, results::RevisionKey revision, problems::Units given);
    ProblemView(const ProblemView&) = delete;
    ProblemView& operator=(const ProblemView&) = delete;

    const problems::Problem& problem() const { return best_result.selection.problem; }
    std::optional<double> best_cost() const { return best_result.best ? best_result.best->cost : std::nullopt; }
    std::optional<double> baseline_cost() const
    {
        return best_result.baseline ? best_result.baseline->cost : std::nullopt;
    }

    /// The cost of a working trial. It comes from the confirmation's runs if there are any, since the search's own
    /// measurements are biased in favour of its winner.
    double shown_cost(const results::Trial& trial) const;
    std::span<const double> fresh_costs(results::TrialKey trial) const;

    /// Best first.
    std::vector<double> working_costs() const;

    /// All parameters, the most relevant first, and constants last.
    std::vector<problems::Slot> slots_by_relevance() const;

    /// Null if the space no longer holds the trial.
    const results::Reading* reading_of(results::TrialKey trial) const;

    /// For a tooltip: the trial's number and result, and how it differs from the best.
    std::string describe(const results::Reading& reading) const;

    const results::Reader& reader;
    search::BestResult best_result;
    std::optional<problems::Procedure> procedure; ///< Nothing if its files are gone.
    std::vector<results::Reading> readings;
    analysis::Evidence evidence;
    analysis::Findings findings;
    problems::Units units;
    Quantity objective;
    std::optional<Quantity> second;

    /// The objective's scale in every chart. It leaves out extreme outliers, which would squeeze the rest together.
    html::Scale scale = html::Scale::linear(0, 1);
    std::size_t beyond_scale = 0; ///< The number of those outliers.
};

/// For a label: long numbers are rounded.
std::string short_value(problems::Value value);
std::string short_level(const analysis::Level& level);

/// A scale for `costs`, which are sorted and not empty, that reaches at least to the cost `kept`.
html::Scale scale_for(const Quantity& quantity, std::span<const double> costs, double kept);

} // namespace lamarck::report
