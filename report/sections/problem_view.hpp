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
    ProblemView(const results::Reader& source, search::BestResult result, problems::Units given);
    ProblemView(const ProblemView&) = delete;
    ProblemView& operator=(const ProblemView&) = delete;

    const problems::Problem& problem() const { return best_result.selection.problem; }
    std::optional<double> best_cost() const { return cost_of(best_result.best); }
    std::optional<double> baseline_cost() const { return cost_of(best_result.baseline); }

    /// As search::shown_cost. Nothing unless the trial has worked.
    std::optional<double> cost_of(const std::optional<results::Trial>& trial) const;
    std::optional<double> cost_of(const results::Reading& reading) const;

    /// The active parameters of the best trial; none if there is none.
    problems::Assignment winner() const;

    /// The options that make a command of lamarck read these results, from any folder.
    std::string selecting_options() const;

    /// Best first.
    std::vector<double> working_costs() const;

    /// All parameters, the most relevant first, and constants last. In the order of the file if `keeps_order`.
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
    bool keeps_order = false; ///< Set where several problems are shown, so that they can be compared.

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
