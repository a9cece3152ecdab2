#pragma once

#include "models/rules/trends.hpp"

namespace lamarck::models {

/// Removes from the response what rules should not explain: trends within bands, and outliers. Among thousands of
/// rules, some narrow one always happens to cover a few outliers.
class Cleaner {
public:
    /// The design and the options must outlive it. `least_deviation` is as for a Regression.
    Cleaner(const Design& design, std::vector<double> measured, double least_deviation,
            const RuleSearchOptions& options);

    /// Cleans the measured values anew, by a robust fit of these rules, of which none is empty.
    void clean(const std::vector<Rule>& rules);

    /// By row: the cleaned values, their residuals, and what was clipped from outliers.
    const std::vector<double>& response() const { return m_response; }
    const std::vector<double>& residuals() const { return m_residuals; }
    const std::vector<double>& excess() const { return m_excess; }

private:
    /// A rule that sets only a few rows apart, and the wider rule that remains without that condition.
    struct NarrowRule {
        Rule rule;
        Rule rest;
        std::vector<std::uint32_t> rows;
    };

    std::optional<NarrowRule> as_narrow_rule(const Rule& rule) const;
    bool is_beyond_chance(const NarrowRule& narrow) const;
    std::vector<double> refit(const std::vector<Rule>& rules, const std::vector<std::vector<std::uint32_t>>& rows);
    void fit_robustly(const std::vector<Rule>& rules);

    const Design& m_design;
    const RuleSearchOptions& m_options;
    Trends m_trends;
    double m_least_deviation;
    std::vector<double> m_measured;
    std::vector<double> m_response;
    std::vector<double> m_residuals;
    std::vector<double> m_excess;
    double m_clip_limit = 0; ///< Residuals are clipped to it.
};

} // namespace lamarck::models
