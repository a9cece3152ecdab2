#pragma once

#include "problems/expressions/expression.hpp"
#include "problems/outcome.hpp"

#include <optional>
#include <string>
#include <vector>

namespace lamarck::problems {

/// An expression over metrics. A name that is no metric of a sample is looked up among the options.
class MetricFormula {
public:
    /// `allowed` are the names that it may use, where `a*` stands for all that start with `a`; nothing allows any.
    /// Throws InputError.
    MetricFormula(const std::string& text, const std::string& place,
                  const std::optional<std::vector<std::string>>& allowed);

    const std::string& text() const { return m_expression.text(); }
    const std::vector<std::string>& names() const { return m_names; }
    bool reads(std::string_view name) const;
    Expression::Result evaluate(const Metrics& sample, const Assignment& options) const;

private:
    Slot add_name(const std::string& name, const std::optional<std::vector<std::string>>& allowed);

    std::vector<std::string> m_names;
    Expression m_expression;
};

enum class Direction { minimize, maximize };

struct Objective {
    Direction direction;
    MetricFormula formula;

    /// The formula's value turned so that lower is better. Its own inverse.
    double cost_of(double value) const { return direction == Direction::minimize ? value : -value; }

    /// The cost of each sample that has one.
    std::vector<double> costs(const std::vector<Metrics>& samples, const Assignment& options) const;
};

/// The objectives, and the checks that a result must pass.
struct Goal {
    Objective objective;
    std::vector<MetricFormula> checks;
    std::vector<std::string> needed_metrics; ///< Those that the objective and the checks read.
    std::vector<std::string> read_options;   ///< Likewise.

    std::optional<Objective> second; ///< With two objectives, the first still decides what is called best.

    double cost_of(double value) const { return objective.cost_of(value); }

    std::vector<double> costs(const std::vector<Metrics>& samples, const Assignment& options) const
    {
        return objective.costs(samples, options);
    }

    /// Whether the cost rises with this metric, while all else that the objective reads is 1.
    bool worsens_with(const std::string& metric) const;

    /// How many times better `cost` is than `baseline_cost`; nothing unless both objective values are positive.
    std::optional<double> gain(double cost, double baseline_cost) const;

    /// Fails an `ok` outcome whose samples do not pass the checks, lack a needed metric, or hold a number that cannot
    /// be a measurement: NaN, infinity, or a `time` that is not positive.
    void validate(Outcome& outcome, const Assignment& options) const;
};

} // namespace lamarck::problems
