#include "analysis/effects/jackknife.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::analysis {
namespace {

/// The 97.5 % point of Student's t: exact for one and two degrees of freedom, and else by Fisher's expansion, which is
/// within 1 %.
double t_point(std::size_t freedom)
{
    if (freedom <= 2) {
        return freedom == 2 ? 4.303 : 12.71;
    }
    const double inverse = 1 / static_cast<double>(freedom);
    return 1.96 + inverse * (2.372 + inverse * (2.822 + inverse * 2.556));
}

} // namespace

Change EffectEstimate::change(const CostScale& scale) const
{
    const double first = scale.change_of(value - half_width);
    const double second = scale.change_of(value + half_width);
    return {{scale.change_of(value), std::min(first, second), std::max(first, second)}, stability, is_supported};
}

Jackknife::Jackknife(const Sample& sample, const Fits& fits, std::span<const Contrast> contrasts)
    : m_sample(sample), m_whole(fits.estimate_contrasts(fits.whole(), contrasts))
{
    for (const Fit& resample : fits.resample_fits()) {
        m_resamples.push_back(fits.estimate_contrasts(resample, contrasts));
    }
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
    const std::size_t freedom = m_sample.design.rows() / 2;
    const double half_width =
        std::max(t_point(freedom) * whole->error, t_point(m_sample.units - 1) * std::sqrt(squares / count));
    const double stability = agreeing / count;
    return EffectEstimate{whole->value, half_width, stability, whole->error > 0 ? whole->value / whole->error : 0,
                          std::abs(whole->value) > half_width && stability >= m_sample.options.least_stability};
}

} // namespace lamarck::analysis
