#pragma once

#include "analysis/effects/counterfactual.hpp"
#include "models/rules/search.hpp"

namespace lamarck::analysis {

/// A difference between two predictions, on the sample's scale.
struct Contrast {
    std::vector<double> weights; ///< By rule of the pool.

    /// For a parameter's own effect: `level` instead of `against`. Each of its levels then gets a coefficient, whether
    /// selected or not. Otherwise a parameter that selection left out would seem to have exactly no effect.
    std::optional<problems::Slot> slot;
    std::size_t level = 0;
    std::size_t against = 0;
};

/// Nothing where the rows cannot tell.
using Estimates = std::vector<std::optional<models::Estimate>>;

/// The rules that were selected on some rows.
struct Fit {
    models::RowSet rows;
    std::vector<std::size_t> held; ///< Positions in the pool.
};

/// What the model loses if it must do without a parameter.
struct Omission {
    double loss = 0;                     ///< In twice the logarithm of the odds.
    std::optional<problems::Slot> rival; ///< A parameter that the model then uses instead.
};

/// The regression on all rows of a sample, and on each resample.
class Fits {
public:
    /// The sample must outlive it.
    explicit Fits(const Sample& sample);

    const models::RulePool& pool() const { return m_pool; }
    const Fit& whole() const { return m_whole; }
    const std::vector<Fit>& resample_fits() const { return m_resamples; }
    double coefficient(std::size_t rule) const { return m_regression.coefficient(rule); }
    double explained() const;

    /// Contrasts of one parameter must follow each other.
    Estimates estimate_contrasts(const Fit& fit, std::span<const Contrast> contrasts) const;
    Omission omit(problems::Slot slot, const Counterfactuals& counterfactuals) const;

private:
    models::Regression regress(std::span<const models::Rule> rules, const models::RowSet& rows) const;
    void estimate_batch(const Fit& fit, std::span<const Contrast> contrasts, Estimates& estimates) const;

    const Sample& m_sample;
    double m_least_deviation;
    models::RulePool m_pool;
    Fit m_whole;
    models::Regression m_regression; ///< On the whole.
    double m_total_squares;
    std::vector<Fit> m_resamples;
};

} // namespace lamarck::analysis
