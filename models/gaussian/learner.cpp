#include "models/gaussian/learner.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::models {
namespace {

/// The slope of a log-normal prior, by the logarithm of the value.
float log_normal_slope(float value, float likeliest, float spread)
{
    return -std::log(value / likeliest) / (spread * spread);
}

/// Likewise of a beta prime prior. Its tails are heavy, so a weight can end up a thousand times its likeliest value.
float beta_prime_slope(float value, float likeliest, float concentration, float extra_upwards)
{
    const float upwards = concentration + extra_upwards;
    const float odds = value / likeliest * concentration / upwards;
    return concentration - (concentration + upwards) * odds / (1 + odds);
}

} // namespace

KernelLearner::KernelLearner(KernelPrior prior, const KernelLearnerOptions& options)
    : m_options(options), m_prior(std::move(prior)), m_kernel(m_prior.likeliest), m_weights(m_kernel.weights.size())
{
}

void KernelLearner::step(const KernelGradient& likelihood)
{
    const Kernel& likeliest = m_prior.likeliest;
    m_bias_correction = std::lerp(m_bias_correction, 1.0F, m_options.square_rate);
    for (std::size_t feature = 0; feature < m_weights.size(); ++feature) {
        float& weight = m_kernel.weights[feature];
        const float prior = beta_prime_slope(weight, likeliest.weights[feature], m_prior.concentration,
                                             m_options.extra_concentration_upwards);
        update(weight, likelihood.weights[feature] + prior, m_weights[feature]);
    }
    update(m_kernel.amplitude,
           likelihood.amplitude + log_normal_slope(m_kernel.amplitude, likeliest.amplitude, m_options.scale_spread),
           m_amplitude);
    update(m_kernel.additive,
           likelihood.additive + log_normal_slope(m_kernel.additive, likeliest.additive, m_options.scale_spread),
           m_additive);
    update(m_kernel.noise, likelihood.noise + log_normal_slope(m_kernel.noise, likeliest.noise, m_options.noise_spread),
           m_noise);
    m_kernel.noise = std::max(m_kernel.noise, m_options.least_noise);
}

void KernelLearner::update(float& value, float slope, Moments& moments) const
{
    moments.mean = std::lerp(moments.mean, slope, m_options.mean_rate);
    moments.square = std::lerp(moments.square, slope * slope, m_options.square_rate);
    const float step = m_options.learning_rate * moments.mean /
                       (std::sqrt(moments.square / m_bias_correction) + m_options.negligible_slope);
    value = std::clamp(value * std::exp(step), m_options.smallest, m_options.largest);
}

} // namespace lamarck::models
