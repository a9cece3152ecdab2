#include "analysis/effects/jackknife.hpp"

#include "models/inference.hpp"
#include "support/parallel.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::analysis {

Change EffectEstimate::change(const CostScale& scale) const
{
    const double first = scale.change_of(value - half_width);
    const double second = scale.change_of(value + half_width);
    return {{scale.change_of(value), std::min(first, second), std::max(first, second)}, stability, is_supported};
}

Jackknife::Jackknife(const Sample& sample, const Fits& fits, std::span<const Contrast> contrasts)
    : m_sample(sample), m_whole(fits.estimate_contrasts(fits.whole(), contrasts)),
      m_resamples(fits.resample_fits().size()), m_regression_factor(models::interval_factor(sample.design.rows() / 2)),
      m_jackknife_factor(models::interval_factor(sample.units - 1))
{
    support::parallel_for(m_resamples.size(), [&](std::size_t resample) {
        m_resamples[resample] = fits.estimate_contrasts(fits.resample_fits()[resample], contrasts);
    });
}

std::optional<EffectEstimate> Jackknife::estimate_of(std::size_t contrast, const IsFound& is_found) const
{
    const auto& whole = m_whole[contrast];
    double count = 0;
    double agreeing = 0;
    double squares = 0;
    for (std::size_t resample = 0; whole && resample < m_resamples.size(); ++resample) {
        if (const auto& estimate = m_resamples[resample][contrast]) {
            ++count;
            agreeing += estimate->value * whole->value > 0 && is_found(resample) ? 1 : 0;
            squares += m_sample.resamples[resample].inflation * std::pow(estimate->value - whole->value, 2);
        }
    }
    if (2 * count < static_cast<double>(m_resamples.size())) {
        return std::nullopt;
    }
    const double half_width =
        std::max(m_regression_factor * whole->error, m_jackknife_factor * std::sqrt(squares / count));
    const double stability = agreeing / count;
    return EffectEstimate{whole->value, half_width, stability, whole->error > 0 ? whole->value / whole->error : 0,
                          std::abs(whole->value) > half_width && stability >= m_sample.options.least_stability};
}

} // namespace lamarck::analysis
