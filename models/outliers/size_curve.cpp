#include "models/outliers/size_curve.hpp"

#include "models/summary.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include <Eigen/Cholesky>

namespace lamarck::models {
namespace {

using Terms = std::array<double, 3>;

double polynomial_at(const Terms& terms, double x)
{
    return terms[0] + x * (terms[1] + x * terms[2]);
}

struct PolynomialFit {
    Terms terms{};
    double deviation = 0;
};

/// Least absolute deviations, by least squares with weights that are the inverses of the last residuals.
PolynomialFit fit_polynomial(const std::vector<double>& xs, const std::vector<double>& ys, Eigen::Index count,
                             int rounds)
{
    PolynomialFit fit;
    for (int round = 0; round < rounds; ++round) {
        Eigen::Matrix3d products = Eigen::Matrix3d::Zero();
        Eigen::Vector3d right = Eigen::Vector3d::Zero();
        fit.deviation = 0;
        for (std::size_t i = 0; i < xs.size(); ++i) {
            const double residual = std::abs(ys[i] - polynomial_at(fit.terms, xs[i]));
            fit.deviation += residual;
            const double weight = round == 0 ? 1 : 1 / std::max(residual, 1e-5);
            const Eigen::Vector3d powers(1, count > 1 ? xs[i] : 0, count > 2 ? xs[i] * xs[i] : 0);
            products += weight * powers.lazyProduct(powers.transpose());
            right += weight * ys[i] * powers;
        }
        // The terms that are left out have zero pivots, and stay zero.
        Eigen::Vector3d::Map(fit.terms.data()) = products.ldlt().solve(right);
    }
    return fit;
}

} // namespace

std::optional<SizeCurve> SizeCurve::fit(std::span<const double> sizes, std::span<const double> durations,
                                        const SizeCurveOptions& options)
{
    std::vector<double> xs;
    std::vector<double> ys;
    const std::size_t taken = std::min(sizes.size(), options.most_fitted);
    for (std::size_t draw = 0; draw < taken; ++draw) {
        // A prime stride does not fall into step with sizes that repeat.
        const std::size_t i = taken == sizes.size() ? draw : draw * 2'654'435'761U % sizes.size();
        if (sizes[i] > 0 && durations[i] > 0) {
            xs.push_back(std::log(sizes[i]));
            ys.push_back(std::log(durations[i]));
        }
    }
    const auto [least, most] = std::minmax_element(xs.begin(), xs.end());
    if (xs.size() < std::max(options.fewest_for_line, taken / 2) ||
        *most - *least < std::log(options.least_size_ratio)) {
        return std::nullopt;
    }
    SizeCurve curve;
    curve.m_centre = mean(xs);
    for (double& x : xs) {
        x -= curve.m_centre;
    }
    PolynomialFit best = fit_polynomial(xs, ys, 2, options.reweightings);
    if (xs.size() >= options.fewest_for_parabola) {
        const PolynomialFit parabola = fit_polynomial(xs, ys, 3, options.reweightings);
        best = parabola.deviation < options.parabola_gain * best.deviation ? parabola : best;
    }
    const double scatter = fit_polynomial(xs, ys, 1, options.reweightings).deviation;
    curve.m_terms = best.terms;
    curve.m_explained = scatter > 1e-9 ? std::max(0.0, 1 - best.deviation / scatter) : 0;
    return curve;
}

double SizeCurve::duration_at(double size) const
{
    return std::exp(std::clamp(polynomial_at(m_terms, std::log(size) - m_centre), -200.0, 200.0));
}

} // namespace lamarck::models
