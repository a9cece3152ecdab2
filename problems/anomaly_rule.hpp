#pragma once

#include "problems/expressions/expression.hpp"

#include <string>

namespace lamarck::problems {

/// Statistics of the durations of one group of tasks. Quantiles are of type 7.
struct DurationSummary {
    double n = 0;
    double mean = 0;
    double sd = 0;
    double q1 = 0;
    double median = 0;
    double q3 = 0;
    double mad = 0; ///< Scaled to estimate the standard deviation.
    double p90 = 0;
    double p95 = 0;
    double p99 = 0;
};

/// The threshold above which a task's duration is anomalous in its group.
class AnomalyRule {
public:
    /// Strictly above Q3 + 1.5 IQR.
    AnomalyRule();

    /// The name of a rule, or an expression over `iqr` and the members of DurationSummary, which `duration >` or
    /// `duration >=` may precede. Throws InputError that starts with `place`.
    AnomalyRule(const std::string& text, const std::string& place);

    /// `duration > q3 + 1.5 * iqr`.
    std::string text() const;

    /// A task that lasts exactly as long as the threshold is anomalous.
    bool is_inclusive() const { return m_is_inclusive; }

    /// Infinite where the expression gives no number.
    double threshold(const DurationSummary& summary) const;

private:
    struct Parts;
    AnomalyRule(const Parts& parts, const std::string& place);

    bool m_is_inclusive;
    Expression m_threshold;
};

} // namespace lamarck::problems
