#include "models/rules/cleaner.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>

namespace lamarck::models {

Cleaner::Cleaner(const Design& design, std::vector<double> measured, double least_deviation,
                 const RuleSearchOptions& options)
    : m_design(design), m_options(options), m_trends(design, options), m_least_deviation(least_deviation),
      m_measured(std::move(measured)), m_response(m_measured), m_residuals(m_measured), m_excess(m_measured.size())
{
}

/// One step of Huber's iteration. Gives the fitted values.
std::vector<double> Cleaner::refit(const std::vector<Rule>& rules, const std::vector<std::vector<std::uint32_t>>& rows)
{
    const std::size_t count = m_design.rows();
    Regression regression(m_design.products(rules, m_response, RowSet(count, true)), m_least_deviation);
    for (std::size_t column = 1; column < rules.size(); ++column) {
        regression.add(column);
    }
    std::vector<double> fitted(count, regression.coefficient(0));
    for (const std::size_t column : regression.held()) {
        const double coefficient = regression.coefficient(column);
        for (const std::uint32_t row : rows[column]) {
            fitted[row] += coefficient;
        }
    }
    const double variance = regression.residual_squares() / static_cast<double>(count - regression.held().size() - 1);
    m_clip_limit = m_options.outlier_deviations * std::max(std::sqrt(variance), m_least_deviation);
    std::transform(m_measured.begin(), m_measured.end(), fitted.begin(), m_residuals.begin(), std::minus());
    const std::vector<double> trend = m_trends.fit(m_residuals, m_least_deviation);
    for (std::size_t row = 0; row < count; ++row) {
        const double residual = m_residuals[row] - trend[row];
        m_residuals[row] =
            count < m_options.fewest_rows_for_outliers ? residual : std::clamp(residual, -m_clip_limit, m_clip_limit);
        m_excess[row] = residual - m_residuals[row];
        m_response[row] = fitted[row] + m_residuals[row];
    }
    return fitted;
}

void Cleaner::fit_robustly(const std::vector<Rule>& rules)
{
    std::vector<std::vector<std::uint32_t>> rows;
    rows.reserve(rules.size());
    for (const Rule& rule : rules) {
        rows.push_back(m_design.rows_of(rule).list());
    }
    std::vector<double> last = refit(rules, rows);
    for (int step = 0; step < m_options.most_huber_steps; ++step) {
        const double limit = m_clip_limit;
        std::vector<double> next = refit(rules, rows);
        const auto is_close = [&](double a, double b) {
            return std::abs(a - b) < m_options.converged_share * m_clip_limit;
        };
        if (is_close(limit, m_clip_limit) && std::equal(last.begin(), last.end(), next.begin(), is_close)) {
            return;
        }
        last = std::move(next);
    }
}

std::optional<Cleaner::NarrowRule> Cleaner::as_narrow_rule(const Rule& rule) const
{
    if (rule.size() < 2 || m_design.rows() < m_options.fewest_rows_for_outliers) {
        return std::nullopt;
    }
    const std::vector<std::uint32_t> own = m_design.rows_of(rule).list();
    if (own.size() <= m_options.most_narrow_rows) {
        return NarrowRule{rule, {}, own};
    }
    for (const Condition& condition : rule) {
        NarrowRule narrow{rule, without(rule, condition.variable), {}};
        if (const RowSet wider = m_design.rows_of(narrow.rest);
            wider.size() <= own.size() + m_options.most_narrow_rows) {
            const std::vector<std::uint32_t> all = wider.list();
            std::set_difference(all.begin(), all.end(), own.begin(), own.end(), std::back_inserter(narrow.rows));
            return narrow;
        }
    }
    return std::nullopt;
}

/// Nearly all of its rows are outliers to one side, and elsewhere there are too few for that to be chance.
bool Cleaner::is_beyond_chance(const NarrowRule& narrow) const
{
    double side = 0;
    double inside = 0;
    for (const std::uint32_t row : narrow.rows) {
        side += m_excess[row] > 0 ? 1 : m_excess[row] < 0 ? -1 : 0;
        inside += std::abs(m_excess[row]) > m_clip_limit / 2 ? 1 : 0;
    }
    const auto is_far = [&](double excess) { return std::abs(excess) > m_clip_limit / 2; };
    const double outside = static_cast<double>(std::count_if(m_excess.begin(), m_excess.end(), is_far)) - inside;
    const double surprise = std::abs(side) * std::log(static_cast<double>(m_design.rows()) / (outside + 0.5));
    return std::abs(side) >= 0.75 * static_cast<double>(narrow.rows.size()) && surprise > m_options.least_surprise;
}

void Cleaner::clean(const std::vector<Rule>& rules)
{
    std::vector<Rule> trusted(1);
    std::vector<NarrowRule> narrow_rules;
    for (const Rule& rule : rules) {
        auto narrow = as_narrow_rule(rule);
        if (!narrow || !narrow->rest.empty()) {
            trusted.push_back(narrow ? narrow->rest : rule);
        }
        if (narrow) {
            narrow_rules.push_back(std::move(*narrow));
        }
    }
    fit_robustly(trusted);
    const std::size_t broad = trusted.size();
    for (const NarrowRule& narrow : narrow_rules) {
        if (is_beyond_chance(narrow)) {
            trusted.push_back(narrow.rule);
            for (const std::uint32_t row : narrow.rows) {
                m_response[row] += m_excess[row];
            }
        }
    }
    if (trusted.size() > broad) {
        fit_robustly(trusted);
    }
}

} // namespace lamarck::models
