#pragma once

#include "analysis/effects/fits.hpp"

namespace lamarck::analysis {

/// The estimate of a contrast, with its uncertainty over the resamples. On the sample's scale.
struct EffectEstimate {
    double value = 0;
    double half_width = 0; ///< Of the 95 % interval.
    double stability = 0;
    double score = 0;          ///< The value in standard errors of the regression.
    bool is_supported = false; ///< It is stable, and the interval excludes zero.

    Change change(const CostScale& scale) const;
};

/// Whether the resample with this number finds that the contrast's parameter has an effect at all.
using IsFound = std::function<bool(std::size_t resample)>;

/// The estimates of some contrasts from all rows and from each resample.
class Jackknife {
public:
    /// The sample must outlive it.
    Jackknife(const Sample& sample, const Fits& fits, std::span<const Contrast> contrasts);

    const std::optional<models::Estimate>& in_resample(std::size_t resample, std::size_t contrast) const
    {
        return m_resamples[resample][contrast];
    }

    /// The interval is the wider of the regression's and the jackknife's. Nothing if the rows cannot tell.
    std::optional<EffectEstimate> estimate_of(std::size_t contrast, const IsFound& is_found) const;

private:
    const Sample& m_sample;
    Estimates m_whole;
    std::vector<Estimates> m_resamples;

    // From standard errors to half widths.
    double m_regression_factor;
    double m_jackknife_factor;
};

} // namespace lamarck::analysis
