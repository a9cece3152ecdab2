#pragma once

#include "ga/guided/acquisition_function.hpp"
#include "ga/guided/posterior.hpp"

namespace lamarck::ga::guided {

/// The logarithm of the expected improvement on the best trial, by this problem's own results.
class ExpectedImprovement : public AcquisitionFunction {
public:
    /// The posterior and the options must outlive it. Exploring inflates the model's deviations, since a model that was
    /// fitted to trials from one region is too sure about the others.
    ExpectedImprovement(const Posterior& posterior, const std::vector<Pending>& pending, bool is_exploring,
                        const AcquisitionOptions& options);

    std::vector<double> acquisition_values(std::span<const problems::Configuration> configurations,
                                           const models::Points& points) const override;

private:
    const Posterior& m_posterior;
    const AcquisitionOptions& m_options;
    std::optional<models::GaussianProcess> m_with_pending;
    double m_best;
    double m_deviation_factor;
};

} // namespace lamarck::ga::guided
