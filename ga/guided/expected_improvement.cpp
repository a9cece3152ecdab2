#include "ga/guided/expected_improvement.hpp"

#include <algorithm>

namespace lamarck::ga::guided {

// Evaluations in flight are taken to have come out a little worse than predicted. That steers the next proposal away
// from them, without waiting for any.
ExpectedImprovement::ExpectedImprovement(const Posterior& posterior, const std::vector<Pending>& pending,
                                         bool is_exploring, const AcquisitionOptions& options)
    : m_posterior(posterior), m_options(options), m_best(posterior.ranking().front().estimate),
      m_deviation_factor(is_exploring ? m_options.exploring_factor : 1)
{
    if (pending.empty()) {
        return;
    }
    const auto newest = std::span(pending).last(std::min(pending.size(), m_options.most_pending));
    models::Points points(posterior.encoding().width());
    for (const Pending& one : newest) {
        points.add(posterior.encoding().point_of(one.configuration));
    }
    const std::vector<models::Normal> predictions = posterior.process().predict(points);
    models::Observations observations = posterior.process().observations();
    for (std::size_t index = 0; index < newest.size(); ++index) {
        const double value = predictions[index].mean + m_options.pessimism * predictions[index].deviation;
        observations.add(points[index], value);
        m_best = std::min(m_best, value + posterior.expectation(newest[index].configuration));
    }
    m_with_pending.emplace(posterior.kernel(), std::move(observations));
}

std::vector<double> ExpectedImprovement::acquisition_values(std::span<const problems::Configuration> configurations,
                                                            const models::Points& points) const
{
    const auto predictions = (m_with_pending ? *m_with_pending : m_posterior.process()).predict(points);
    std::vector<double> values(predictions.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
        const models::Normal prediction{predictions[index].mean, m_deviation_factor * predictions[index].deviation};
        values[index] = prediction.log_expected_improvement(m_best - m_options.margin -
                                                            m_posterior.expectation(configurations[index]));
    }
    return values;
}

} // namespace lamarck::ga::guided
