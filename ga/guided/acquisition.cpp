#include "ga/guided/acquisition.hpp"

#include <algorithm>

namespace lamarck::ga::guided {
namespace {

/// Improvements smaller than this do not count, which keeps the search from polishing options that hardly matter.
constexpr double k_margin = 0.15;

constexpr double k_exploring_doubt = 3;
constexpr double k_pessimism = 1; ///< In deviations.
constexpr std::size_t k_most_pending = 64;

} // namespace

// Evaluations in flight are taken to have come out a little worse than predicted. That steers the next proposal away
// from them, without waiting for any.
Acquisition::Acquisition(const Posterior& posterior, const std::vector<Pending>& pending, bool is_exploring)
    : m_posterior(posterior), m_best(posterior.standings().front().estimate),
      m_doubt(is_exploring ? k_exploring_doubt : 1)
{
    if (pending.empty()) {
        return;
    }
    const auto newest = std::span(pending).last(std::min(pending.size(), k_most_pending));
    models::Points points(posterior.encoding().width());
    for (const Pending& one : newest) {
        points.add(posterior.encoding().point_of(one.configuration));
    }
    const std::vector<models::Normal> predictions = posterior.process().predict(points);
    models::Observations observations = posterior.process().observations();
    for (std::size_t index = 0; index < newest.size(); ++index) {
        const double value = predictions[index].mean + k_pessimism * predictions[index].deviation;
        observations.add(points[index], value);
        m_best = std::min(m_best, value + posterior.expectation(newest[index].configuration));
    }
    m_with_pending.emplace(posterior.kernel(), std::move(observations));
}

std::vector<double> Acquisition::acquisition_values(std::span<const problems::Configuration> configurations,
                                                    const models::Points& points) const
{
    const auto predictions = (m_with_pending ? *m_with_pending : m_posterior.process()).predict(points);
    std::vector<double> acquisition_values(predictions.size());
    for (std::size_t index = 0; index < acquisition_values.size(); ++index) {
        const models::Normal prediction{predictions[index].mean, m_doubt * predictions[index].deviation};
        acquisition_values[index] =
            prediction.log_expected_improvement(m_best - k_margin - m_posterior.expectation(configurations[index]));
    }
    return acquisition_values;
}

} // namespace lamarck::ga::guided
