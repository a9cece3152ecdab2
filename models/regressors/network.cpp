#include "models/regressors/order.hpp"
#include "models/regressors/prediction.hpp"
#include "models/regressors/regressors.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::models {
namespace {

class Network {
public:
    Network(std::size_t width, support::Random& random) : m_rows(width + 3)
    {
        for (std::size_t row = 0; row < offset_row(); ++row) {
            for (double& weight : m_rows[row]) {
                weight = random.normal() * (row == output_row() ? 0.1 : 1 / std::sqrt(static_cast<double>(width + 1)));
            }
        }
    }

    Regressor finished(double centre, double spread) const
    {
        Regressor regressor{Regressor::Kind::network, {}};
        regressor.rows.reserve(m_rows.size());
        for (const Units& row : m_rows) {
            regressor.rows.emplace_back(row.begin(), row.end());
        }
        regressor.rows.back()[1] = centre;
        regressor.rows.back()[2] = spread;
        return regressor;
    }

    /// Adam on the whole batch, with a rate that falls to nothing.
    void train(const Examples& examples, const NetworkOptions& options)
    {
        std::vector<Units> first_moments(m_rows.size());
        std::vector<Units> second_moments(m_rows.size());
        for (int epoch = 1; epoch <= options.epochs; ++epoch) {
            const std::vector<Units> slope = gradient(examples, options);
            const double rate = options.learning_rate * (1 - (epoch - 1.0) / options.epochs) *
                                std::sqrt(1 - std::pow(0.99, epoch)) / (1 - std::pow(0.8, epoch));
            for (std::size_t row = 0; row < m_rows.size(); ++row) {
                for (std::size_t unit = 0; unit < k_network_units; ++unit) {
                    const double now =
                        slope[row][unit] + (row < offset_row() ? options.weight_decay : 0) * m_rows[row][unit];
                    first_moments[row][unit] += 0.2 * (now - first_moments[row][unit]);
                    second_moments[row][unit] += 0.01 * (now * now - second_moments[row][unit]);
                    m_rows[row][unit] -=
                        rate * first_moments[row][unit] / (std::sqrt(second_moments[row][unit]) + 1e-9);
                }
            }
        }
    }

private:
    std::size_t bias_row() const { return m_rows.size() - 3; }
    std::size_t output_row() const { return m_rows.size() - 2; }
    std::size_t offset_row() const { return m_rows.size() - 1; }

    std::vector<Units> gradient(const Examples& examples, const NetworkOptions& options) const
    {
        std::vector<Units> sum(m_rows.size());
        for (std::size_t example = 0; example < examples.size(); ++example) {
            const std::vector<double>& inputs = examples.inputs[example];
            Units values{};
            Units slopes{};
            const double error = network_output(m_rows, inputs, values, slopes) - examples.responses[example];
            const double loss_slope =
                examples.weights[example] * std::clamp(error / options.square_errors_below, -1.0, 1.0);
            for (std::size_t row = 0; row <= bias_row(); ++row) {
                const double factor = loss_slope * (row < inputs.size() ? inputs[row] : 1);
                for (std::size_t unit = 0; unit < k_network_units; ++unit) {
                    sum[row][unit] += factor * slopes[unit];
                }
            }
            for (std::size_t unit = 0; unit < k_network_units; ++unit) {
                sum[output_row()][unit] += loss_slope * values[unit];
            }
            sum[offset_row()][0] += loss_slope;
        }
        return sum;
    }

    std::vector<Units> m_rows; ///< As in a Regressor.
};

} // namespace

Regressor fit_network(const Examples& examples, support::Random& random, const NetworkOptions& options)
{
    const auto quantile = [&](double share) { return weighted_quantile(examples.responses, examples.weights, share); };
    const double centre = quantile(0.5);
    const double spread = (quantile(0.9) - quantile(0.1)) / 2.5;
    Examples scaled = examples;
    for (double& response : scaled.responses) {
        response = spread > 0 ? (response - centre) / spread : 0;
    }
    Network network(examples.width(), random);
    network.train(scaled, options);
    return network.finished(centre, spread);
}

} // namespace lamarck::models
