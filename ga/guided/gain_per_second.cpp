#include "ga/guided/gain_per_second.hpp"

#include "models/summary.hpp"

#include <cmath>

namespace lamarck::ga::guided {

GainPerSecond::GainPerSecond(const AcquisitionFunction& gain, const Surrogate& surrogate, bool is_timed,
                             const AcquisitionOptions& options)
    : m_gain(gain)
{
    models::Observations observations{models::Points(surrogate.encoding().width())};
    std::vector<double> logarithms;
    for (const Trial& trial : surrogate.trials()) {
        // A failure that comes at once must not make its neighbours look like a bargain.
        if (is_timed && trial.seconds > 0 && (trial.is_ok() || trial.lower_bound)) {
            observations.add(trial.point, 0);
            logarithms.push_back(std::log(trial.seconds));
        }
    }
    if (logarithms.size() < options.fewest_durations) {
        return;
    }
    const double mean = models::mean(logarithms);
    double variance = 0;
    for (const double logarithm : logarithms) {
        variance += std::pow(logarithm - mean, 2) / static_cast<double>(logarithms.size());
    }
    if (variance < options.least_duration_spread * options.least_duration_spread) {
        return;
    }
    for (std::size_t index = 0; index < logarithms.size(); ++index) {
        observations.values[index] = static_cast<float>((logarithms[index] - mean) / std::sqrt(variance));
    }
    // What makes a build slow need not matter to the objective, so no parameter keeps less than its prior weight.
    models::Kernel kernel = surrogate.encoding().prior(false).likeliest;
    for (std::size_t feature = 0; feature < kernel.weights.size(); ++feature) {
        kernel.weights[feature] = std::max(kernel.weights[feature], surrogate.kernel().weights[feature]);
    }
    m_weight = options.duration_exponent * std::sqrt(variance);
    m_durations.emplace(std::move(kernel), std::move(observations));
}

std::vector<double> GainPerSecond::acquisition_values(std::span<const problems::Configuration> configurations,
                                                      const models::Points& points) const
{
    std::vector<double> values = m_gain.acquisition_values(configurations, points);
    const std::vector<double> durations = m_durations ? m_durations->means(points) : std::vector<double>();
    for (std::size_t index = 0; index < durations.size(); ++index) {
        values[index] -= m_weight * durations[index];
    }
    return values;
}

} // namespace lamarck::ga::guided
