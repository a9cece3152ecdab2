#pragma once

#include "ga/guided/acquisition_function.hpp"
#include "ga/guided/posterior.hpp"

namespace lamarck::ga::guided {

/// Judges by this problem's own results: by the expected improvement on the best trial.
class Acquisition : public Judge {
public:
    /// The assessment must outlive it. A bold acquisition takes the model to be less sure than it says.
    Acquisition(const Assessment& assessment, const std::vector<Pending>& pending, bool is_bold);

    std::vector<double> merits(std::span<const problems::Configuration> configurations,
                               const models::Points& points) const override;

private:
    const Assessment& m_assessment;
    std::optional<models::GaussianProcess> m_with_pending;
    double m_best;
    double m_doubt; ///< The factor on every deviation.
};

} // namespace lamarck::ga::guided
