#include "models/inference.hpp"

#include "models/summary.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <boost/math/distributions/students_t.hpp>

namespace lamarck::models {
namespace {

/// The chance of each value of Mann and Whitney's U for samples of these sizes from one distribution.
std::vector<double> u_distribution(std::size_t first, std::size_t second)
{
    // chances[j] is the distribution for i and j values. The largest of them is from the first sample with a chance of
    // i / (i + j), and then adds j to U.
    std::vector<std::vector<double>> chances(second + 1, std::vector<double>{1});
    for (std::size_t i = 1; i <= first; ++i) {
        for (std::size_t j = 1; j <= second; ++j) {
            const double share = static_cast<double>(i) / static_cast<double>(i + j);
            std::vector<double> next(i * j + 1);
            for (std::size_t u = 0; u < chances[j].size(); ++u) {
                next[u + j] += share * chances[j][u];
            }
            for (std::size_t u = 0; u < chances[j - 1].size(); ++u) {
                next[u] += (1 - share) * chances[j - 1][u];
            }
            chances[j] = std::move(next);
        }
    }
    return chances[second];
}

/// The squared standard error of the mean.
double variance_of_mean(std::span<const double> values)
{
    const double centre = mean(values);
    double squares = 0;
    for (const double value : values) {
        squares += (value - centre) * (value - centre);
    }
    return squares / static_cast<double>(values.size() * (values.size() - 1));
}

} // namespace

Interval shift_between(std::span<const double> first, std::span<const double> second, double alpha)
{
    std::vector<double> differences;
    for (const double a : first) {
        for (const double b : second) {
            differences.push_back(b - a);
        }
    }
    std::sort(differences.begin(), differences.end());
    const std::vector<double> chances = u_distribution(first.size(), second.size());
    std::size_t outside = 0;
    for (double tail = chances[0]; tail <= alpha / 2; tail += chances[outside]) {
        ++outside;
    }
    if (outside == 0) {
        return {median(differences), -std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
    }
    return {median(differences), differences[outside - 1], differences[differences.size() - outside]};
}

double welch_p_value(std::span<const double> first, std::span<const double> second)
{
    const double a = variance_of_mean(first);
    const double b = variance_of_mean(second);
    const double distance = std::abs(mean(first) - mean(second));
    const double freedom =
        (a + b) * (a + b) /
        (a * a / static_cast<double>(first.size() - 1) + b * b / static_cast<double>(second.size() - 1));
    if (!std::isfinite(freedom) || freedom <= 0) {
        return distance > 0 ? 0 : 1;
    }
    return 2 * cdf(complement(boost::math::students_t(freedom), distance / std::sqrt(a + b)));
}

double interval_factor(std::size_t freedom)
{
    return boost::math::quantile(boost::math::students_t(std::max(1.0, static_cast<double>(freedom))), 0.975);
}

double robust_spread(std::span<const double> values)
{
    constexpr double k_deviations_per_mad = 1.4826;
    const double centre = median(values);
    std::vector<double> distances;
    for (const double value : values) {
        distances.push_back(std::abs(value - centre));
    }
    // In small samples the MAD falls short by about this factor (Croux and Rousseeuw).
    const auto count = static_cast<double>(values.size());
    return k_deviations_per_mad * median(distances) * (count > 2 ? count / (count - 0.8) : 1.2);
}

std::optional<double> relative_spread(std::span<const double> values)
{
    return values.size() < 2 || median(values) == 0 ? std::nullopt
                                                    : std::optional(robust_spread(values) / std::abs(median(values)));
}

std::vector<std::size_t> find_outliers(std::span<const double> values)
{
    std::vector<std::size_t> positions;
    if (values.size() < 3) {
        return positions;
    }
    const double centre = median(values);
    const double reach = std::max(3.5 * robust_spread(values), 0.05 * std::abs(centre));
    for (std::size_t position = 0; position < values.size(); ++position) {
        if (std::abs(values[position] - centre) > reach) {
            positions.push_back(position);
        }
    }
    return positions;
}

} // namespace lamarck::models
