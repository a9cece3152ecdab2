#pragma once

#include <array>
#include <cmath>
#include <span>
#include <vector>

/// What fitting shares with the predictions of a Regressor.
namespace lamarck::models {

/// 1, the inputs, and for a quadratic their halved products, each with those up to itself.
std::vector<double> terms_of(std::span<const double> inputs, bool is_quadratic);
double sum_of_terms(const std::vector<double>& coefficients, const std::vector<double>& terms);

constexpr std::size_t k_network_units = 8;
using Units = std::array<double, k_network_units>;

/// A network's output, with each unit's value and the output's slope by the unit's sum. Unit 0 is linear, and the
/// others are softsign units.
template <typename Row>
double network_output(const std::vector<Row>& rows, std::span<const double> inputs, Units& values, Units& slopes)
{
    const std::size_t width = inputs.size();
    Units sums{};
    for (std::size_t unit = 0; unit < k_network_units; ++unit) {
        sums[unit] = rows[width][unit];
    }
    for (std::size_t input = 0; input < width; ++input) {
        for (std::size_t unit = 0; unit < k_network_units; ++unit) {
            sums[unit] += inputs[input] * rows[input][unit];
        }
    }
    double output = rows[width + 2][0];
    for (std::size_t unit = 0; unit < k_network_units; ++unit) {
        const double damping = unit == 0 ? 1 : 1 / (1 + std::abs(sums[unit]));
        values[unit] = sums[unit] * damping;
        slopes[unit] = damping * damping * rows[width + 1][unit];
        output += values[unit] * rows[width + 1][unit];
    }
    return output;
}

/// The numbers of a tree's node: the input that it cuts; where, or a leaf's prediction; and the position at which the
/// node for inputs above the cut starts, 0 in a leaf. The next node takes the other inputs.
constexpr std::size_t k_node_size = 3;

} // namespace lamarck::models
