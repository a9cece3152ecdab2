#pragma once

#include "ga/guided/acquisition_function.hpp"
#include "ga/guided/surrogate.hpp"

namespace lamarck::ga::guided {

/// Divides an expected improvement by the seconds that the evaluation is expected to take, builds included (Snoek,
/// Larochelle and Adams, NIPS 2012). A second Gaussian process, with the surrogate's kernel, learns those.
class GainPerSecond : public AcquisitionFunction {
public:
    /// `gain` gives logarithms, and must outlive this. Without `is_timed`, or with too few durations, it is unchanged.
    GainPerSecond(const AcquisitionFunction& gain, const Surrogate& surrogate, bool is_timed,
                  const AcquisitionOptions& options);

    std::vector<double> acquisition_values(std::span<const problems::Configuration> configurations,
                                           const models::Points& points) const override;

private:
    const AcquisitionFunction& m_gain;
    double m_weight = 0;
    std::optional<models::GaussianProcess> m_durations; ///< Of their standardised logarithms.
};

} // namespace lamarck::ga::guided
