#include "models/rules/trends.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lamarck::models {

double Trends::BasisVector::dot(std::span<const double> by_row) const
{
    double sum = 0;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        sum += values[index] * by_row[rows[index]];
    }
    return sum;
}

Trends::Trends(const Design& design, const RuleSearchOptions& options)
{
    for (std::size_t index = 0; index < design.variables().size(); ++index) {
        const Variable& variable = design.variables()[index];
        for (std::size_t level = 0; level < variable.levels && !variable.positions.empty(); ++level) {
            add_basis(design.rows_of({{index, std::uint64_t{1} << level}}).list(), variable.positions, options);
        }
    }
}

void Trends::add_basis(const std::vector<std::uint32_t>& rows, std::span<const double> positions,
                       const RuleSearchOptions& options)
{
    const auto dot = [](const std::vector<double>& a, const std::vector<double>& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    std::vector lower(1, std::vector(rows.size(), 1 / std::sqrt(static_cast<double>(rows.size()))));
    while (lower.size() <= std::min(options.highest_degree, rows.size() / options.rows_per_degree)) {
        std::vector<double> next = lower.back();
        for (std::size_t index = 0; index < rows.size(); ++index) {
            next[index] *= positions[rows[index]] - positions[rows.front()];
        }
        const double squares = dot(next, next);
        for (const std::vector<double>& earlier : lower) {
            const double share = dot(next, earlier);
            std::transform(next.begin(), next.end(), earlier.begin(), next.begin(),
                           [&](double value, double part) { return value - share * part; });
        }
        const double left = dot(next, next);
        if (left <= 1e-12 * squares) {
            return;
        }
        std::transform(next.begin(), next.end(), next.begin(), [&](double value) { return value / std::sqrt(left); });
        m_basis.push_back({rows, next});
        lower.push_back(std::move(next));
    }
}

std::vector<double> Trends::fit(std::vector<double> residuals, double least_deviation) const
{
    std::vector<double> trend(residuals.size());
    const double penalty = 3 + 2 * std::log(static_cast<double>(m_basis.size() + 1));
    double squares = std::inner_product(residuals.begin(), residuals.end(), residuals.begin(), 0.0);
    for (std::size_t step = 0; step < 2 * m_basis.size(); ++step) {
        const BasisVector* best = nullptr;
        double amount = 0;
        for (const BasisVector& one : m_basis) {
            if (const double own = one.dot(residuals); std::abs(own) > std::abs(amount)) {
                best = &one;
                amount = own;
            }
        }
        squares -= amount * amount;
        const double variance = squares / static_cast<double>(residuals.size()) + least_deviation * least_deviation;
        if (best == nullptr || amount * amount <= penalty * variance) {
            break;
        }
        for (std::size_t index = 0; index < best->rows.size(); ++index) {
            trend[best->rows[index]] += amount * best->values[index];
            residuals[best->rows[index]] -= amount * best->values[index];
        }
    }
    return trend;
}

} // namespace lamarck::models
