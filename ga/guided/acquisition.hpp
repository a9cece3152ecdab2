#pragma once

#include "ga/guided/acquisition_function.hpp"
#include "ga/guided/posterior.hpp"

namespace lamarck::ga::guided {

/// Judges by this problem's own results: by the expected improvement on the best trial.
class Acquisition : public AcquisitionFunction {
public:
    /// The assessment must outlive it. A bold acquisition takes the model to be less sure than it says.
    Acquisition(const Posterior& posterior, const std::vector<Pending>& pending, bool is_exploring);

    std::vector<double> acquisition_values(std::span<const problems::Configuration> configurations,
                                           const models::Points& points) const override;

private:
    const Posterior& m_posterior;
    std::optional<models::GaussianProcess> m_with_pending;
    double m_best;
    double m_doubt; ///< The factor on every deviation.
};

} // namespace lamarck::ga::guided
