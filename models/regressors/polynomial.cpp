#include "models/regressors/order.hpp"
#include "models/regressors/prediction.hpp"
#include "models/regressors/regressors.hpp"
#include "models/rules/regression.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lamarck::models {
namespace {

/// Sums of products are formed as for this many rows, since Regression treats a column with a tiny sum as collinear.
constexpr double k_nominal_rows = 1e6;

/// Each row has the terms and then the response.
std::vector<double> solve_ridge(const std::vector<std::vector<double>>& rows, std::span<const double> weights,
                                double penalty)
{
    const std::size_t size = rows.front().size();
    const double scale = k_nominal_rows / std::accumulate(weights.begin(), weights.end(), 0.0);
    CrossProducts products(size);
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (std::size_t first = 0; first < size; ++first) {
            const double factor = scale * weights[row] * rows[row][first];
            for (std::size_t second = 0; second < size; ++second) {
                products.at(first, second) += factor * rows[row][second];
            }
        }
    }
    for (std::size_t term = 1; term + 1 < size; ++term) {
        products.at(term, term) += k_nominal_rows * penalty;
    }
    Regression regression(std::move(products), 1);
    for (std::size_t term = 1; term + 1 < size; ++term) {
        regression.add(term);
    }
    std::vector<double> coefficients(size - 1);
    for (std::size_t term = 0; term + 1 < size; ++term) {
        coefficients[term] = regression.coefficient(term);
    }
    return coefficients;
}

} // namespace

Regressor fit_polynomial(const Examples& examples, const PolynomialOptions& options)
{
    std::vector<std::vector<double>> rows(examples.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        rows[row] = terms_of(examples.inputs[row], options.is_quadratic);
        rows[row].push_back(examples.responses[row]);
    }
    std::vector<double> coefficients = solve_ridge(rows, examples.weights, options.penalty);
    for (int round = 0; options.is_robust && round < options.reweightings; ++round) {
        std::vector<double> errors(rows.size());
        for (std::size_t row = 0; row < rows.size(); ++row) {
            errors[row] = std::abs(rows[row].back() - sum_of_terms(coefficients, rows[row]));
        }
        const double usual = weighted_quantile(errors, examples.weights, 0.5);
        std::vector<double> weights = examples.weights;
        for (std::size_t row = 0; row < rows.size() && usual > 0; ++row) {
            weights[row] *= usual / std::max(usual, errors[row]);
        }
        coefficients = solve_ridge(rows, weights, options.penalty);
    }
    return {options.is_quadratic ? Regressor::Kind::quadratic : Regressor::Kind::linear, {coefficients}};
}

} // namespace lamarck::models
