#include "models/factors/decomposition.hpp"

#include "models/summary.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <Eigen/SVD>

namespace lamarck::models {

RowFactors decompose_rows(const std::vector<std::vector<double>>& rows)
{
    // A A' = U S^2 U' is small and square, which spares the decomposition its slowly compiling QR step.
    const auto count = static_cast<Eigen::Index>(rows.size());
    Eigen::MatrixXd products(count, count);
    for (Eigen::Index a = 0; a < count; ++a) {
        for (Eigen::Index b = 0; b <= a; ++b) {
            products(a, b) = products(b, a) = std::inner_product(rows[a].begin(), rows[a].end(), rows[b].begin(), 0.0);
        }
    }
    const Eigen::JacobiSVD<Eigen::MatrixXd, Eigen::NoQRPreconditioner> svd(products, Eigen::ComputeFullU);
    RowFactors result{{}, std::vector<std::vector<double>>(rows.size())};
    for (Eigen::Index factor = 0; factor < count; ++factor) {
        const std::span<const double> column(&svd.matrixU()(0, factor), rows.size());
        const auto [least, most] = std::minmax_element(column.begin(), column.end());
        const double singular = result.singular_values.emplace_back(std::sqrt(svd.singularValues()(factor)));
        const double weight = std::copysign(std::sqrt(singular), *most + *least);
        for (std::size_t row = 0; row < rows.size(); ++row) {
            result.factors[row].push_back(weight * column[row]);
        }
    }
    return result;
}

double pearson_correlation(std::span<const double> first, std::span<const double> second)
{
    const double first_mean = mean(first);
    const double second_mean = mean(second);
    double product = 0;
    double first_squares = 0;
    double second_squares = 0;
    for (std::size_t i = 0; i < first.size(); ++i) {
        product += (first[i] - first_mean) * (second[i] - second_mean);
        first_squares += (first[i] - first_mean) * (first[i] - first_mean);
        second_squares += (second[i] - second_mean) * (second[i] - second_mean);
    }
    const double spread = std::sqrt(first_squares) * std::sqrt(second_squares);
    return spread > 0 ? std::clamp(product / spread, -1.0, 1.0) : 0;
}

} // namespace lamarck::models
