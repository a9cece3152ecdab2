#include "analysis/effects/fits.hpp"

#include "models/summary.hpp"
#include "support/parallel.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <set>

namespace lamarck::analysis {
using models::Regression;
using models::Rule;
using problems::Slot;
namespace {

/// Contrasts share one regression up to this number. Its time grows with the square of it.
constexpr std::size_t k_contrasts_per_batch = 48;

/// Rules only approximate a smooth cost, so very small residuals are no evidence for anything.
double least_deviation_of(const Sample& sample)
{
    const double centre = models::mean(sample.response);
    double squares = 0;
    for (const double value : sample.response) {
        squares += (value - centre) * (value - centre);
    }
    return std::max(sample.scale.negligible / sample.options.deviations_per_negligible,
                    sample.options.model_error * std::sqrt(squares / static_cast<double>(sample.response.size())));
}

} // namespace

Fits::Fits(const Sample& sample)
    : m_sample(sample), m_least_deviation(least_deviation_of(sample)),
      m_pool(models::find_rules(sample.design, sample.response, m_least_deviation, sample.options.rule_search)),
      m_whole{models::RowSet(sample.design.rows(), true), m_pool.chosen},
      m_regression(regress(m_pool.rules, m_whole.rows)), m_total_squares(m_regression.residual_squares()),
      m_resamples(sample.resamples.size(), m_whole)
{
    for (const std::size_t rule : m_whole.held) {
        m_regression.add(rule);
    }
    support::parallel_for(m_resamples.size(), [&](std::size_t resample) {
        const models::RowSet& rows = sample.resamples[resample].rows;
        Regression regression = regress(m_pool.rules, rows);
        regression.select_from_both(m_whole.held, m_pool.penalties, m_pool.most);
        m_resamples[resample] = {rows, regression.held()};
    });
}

Regression Fits::regress(std::span<const Rule> rules, const models::RowSet& rows) const
{
    return {m_sample.design.products(rules, m_pool.response, rows), m_least_deviation};
}

double Fits::explained() const
{
    return m_total_squares > 0 ? 1 - m_regression.residual_squares() / m_total_squares : 0;
}

void Fits::estimate_batch(const Fit& fit, std::span<const Contrast> contrasts, Estimates& estimates) const
{
    std::vector<Rule> rules(1);
    for (const std::size_t rule : fit.held) {
        rules.push_back(m_pool.rules[rule]);
    }
    std::map<Slot, std::vector<std::size_t>> level_columns;
    for (const Contrast& contrast : contrasts) {
        if (contrast.slot && !level_columns.contains(*contrast.slot)) {
            for (std::size_t level = 0; level < m_sample.design.variables()[*contrast.slot].levels; ++level) {
                level_columns[*contrast.slot].push_back(rules.size());
                rules.push_back({{*contrast.slot, std::uint64_t{1} << level}});
            }
        }
    }
    Regression shared = regress(rules, fit.rows);
    for (std::size_t column = 1; column <= fit.held.size(); ++column) {
        shared.add(column);
    }
    std::optional<Regression> own;
    for (std::size_t index = 0; index < contrasts.size(); ++index) {
        const Contrast& contrast = contrasts[index];
        if (index == 0 || contrast.slot != contrasts[index - 1].slot) {
            own = shared.with(contrast.slot ? level_columns[*contrast.slot] : std::vector<std::size_t>());
        }
        std::vector<double> weights(rules.size());
        for (std::size_t column = 1; column <= fit.held.size(); ++column) {
            weights[column] = contrast.weights[fit.held[column - 1]];
        }
        if (contrast.slot) {
            weights[level_columns[*contrast.slot][contrast.level]] += 1;
            weights[level_columns[*contrast.slot][contrast.against]] -= 1;
        }
        estimates.push_back(own->contrast(weights));
    }
}

Estimates Fits::estimate_contrasts(const Fit& fit, std::span<const Contrast> contrasts) const
{
    Estimates estimates;
    while (!contrasts.empty()) {
        const std::size_t count = std::min(contrasts.size(), k_contrasts_per_batch);
        estimate_batch(fit, contrasts.first(count), estimates);
        contrasts = contrasts.subspan(count);
    }
    return estimates;
}

Omission Fits::omit(Slot slot, const Counterfactuals& counterfactuals) const
{
    std::vector<double> penalties = m_pool.penalties;
    for (std::size_t rule = 0; rule < penalties.size(); ++rule) {
        if (counterfactuals.affects(slot, m_pool.rules[rule])) {
            penalties[rule] = std::numeric_limits<double>::infinity();
        }
    }
    Regression lacking = m_regression;
    lacking.select(penalties, m_pool.most);
    Omission omission{lacking.score(penalties) - m_regression.score(m_pool.penalties)};

    std::set<std::size_t> used;
    for (const std::size_t rule : m_whole.held) {
        for (const models::Condition& condition : m_pool.rules[rule]) {
            used.insert(condition.variable);
        }
    }
    double largest = 0;
    for (const std::size_t rule : lacking.held()) {
        for (const models::Condition& condition : m_pool.rules[rule]) {
            const bool is_new = !used.contains(condition.variable) && m_sample.design.splits(condition) &&
                                !m_sample.design.variables()[condition.variable].is_nuisance;
            if (is_new && std::abs(lacking.coefficient(rule)) > largest) {
                largest = std::abs(lacking.coefficient(rule));
                omission.rival = condition.variable;
            }
        }
    }
    return omission;
}

} // namespace lamarck::analysis
