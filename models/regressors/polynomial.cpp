#include "models/regressors/order.hpp"
#include "models/regressors/prediction.hpp"
#include "models/regressors/regressors.hpp"

#include <Eigen/Cholesky>

namespace lamarck::models {
namespace {

/// Minimises the weighted mean of the squared errors, plus the penalty on all coefficients but the constant's.
Eigen::VectorXd solve_ridge(const Eigen::MatrixXd& terms, const Eigen::VectorXd& responses,
                            const Eigen::VectorXd& weights, double penalty)
{
    const Eigen::MatrixXd weighted = (weights / weights.sum()).asDiagonal() * terms;
    Eigen::MatrixXd products = terms.transpose().lazyProduct(weighted);
    products.diagonal().tail(terms.cols() - 1).array() += penalty;
    return products.ldlt().solve(weighted.transpose() * responses);
}

Eigen::VectorXd vector_of(const std::vector<double>& values)
{
    return Eigen::VectorXd::Map(values.data(), std::ssize(values));
}

} // namespace

Regressor fit_polynomial(const Examples& examples, const PolynomialOptions& options)
{
    Eigen::MatrixXd terms(examples.size(), terms_of(examples.inputs.front(), options.is_quadratic).size());
    for (Eigen::Index row = 0; row < terms.rows(); ++row) {
        terms.row(row) = vector_of(terms_of(examples.inputs[row], options.is_quadratic));
    }
    const Eigen::VectorXd responses = vector_of(examples.responses);
    const Eigen::VectorXd weights = vector_of(examples.weights);
    Eigen::VectorXd coefficients = solve_ridge(terms, responses, weights, options.penalty);
    for (int round = 0; options.is_robust && round < options.reweightings; ++round) {
        const Eigen::ArrayXd errors = (responses - terms * coefficients).cwiseAbs();
        const double usual =
            weighted_quantile(std::vector<double>(errors.begin(), errors.end()), examples.weights, 0.5);
        coefficients = solve_ridge(terms, responses,
                                   usual > 0 ? (weights.array() * usual / errors.max(usual)).matrix().eval() : weights,
                                   options.penalty);
    }
    return {options.is_quadratic ? Regressor::Kind::quadratic : Regressor::Kind::linear,
            {std::vector<double>(coefficients.begin(), coefficients.end())}};
}

} // namespace lamarck::models
