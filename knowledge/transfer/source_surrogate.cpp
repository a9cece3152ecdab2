#include "knowledge/transfer/source_surrogate.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::knowledge {
using problems::Configuration;

// If the source has parameters of its own, several trials fall on one configuration, and the best one counts. A noisy
// source's luckiest samples would pass for its optimum, so if the model is trained on all its trials, it answers
// everywhere.
SourceSurrogate::SourceSurrogate(Translation translation, const ga::guided::Encoding& encoding, bool is_deterministic,
                                 const SourceSurrogateOptions& options)
    : m_translation(std::move(translation)), m_encoding(encoding), m_is_deterministic(is_deterministic),
      m_options(options)
{
    if (is_deterministic || m_translation.trials.size() > m_options.best_trials + m_options.other_trials) {
        m_measured.reserve(m_translation.trials.size());
        for (const TranslatedTrial& trial : m_translation.trials) {
            if (trial.is_exact) {
                m_measured.emplace(trial.configuration.digest(), trial.loss);
            }
        }
    }
}

std::vector<double> SourceSurrogate::losses(std::span<const Configuration> configurations) const
{
    std::vector<double> losses(configurations.size());
    std::vector<std::size_t> unmeasured;
    models::Points points(m_encoding.width());
    for (std::size_t index = 0; index < losses.size(); ++index) {
        const Configuration shared = m_translation.shared_part(configurations[index]);
        if (const auto found = m_measured.find(shared.digest()); found != m_measured.end()) {
            losses[index] = found->second;
        } else {
            unmeasured.push_back(index);
            points.add(m_encoding.point_of(shared));
        }
    }
    if (!unmeasured.empty()) {
        const Model& fitted = model();
        const std::vector<double> means = fitted.process->means(points);
        for (std::size_t row = 0; row < means.size(); ++row) {
            losses[unmeasured[row]] = fitted.loss_at(means[row] + prior_score(configurations[unmeasured[row]]));
        }
    }
    return losses;
}

std::vector<double> SourceSurrogate::deviations(std::span<const Configuration> configurations) const
{
    std::vector<double> deviations(configurations.size());
    std::vector<std::size_t> unmeasured;
    models::Points points(m_encoding.width());
    for (std::size_t index = 0; index < deviations.size(); ++index) {
        if (const Configuration shared = m_translation.shared_part(configurations[index]);
            !m_is_deterministic || !m_measured.contains(shared.digest())) {
            unmeasured.push_back(index);
            points.add(m_encoding.point_of(shared));
        }
    }
    if (!unmeasured.empty()) {
        const Model& fitted = model();
        const std::vector<models::Normal> scores = fitted.process->predict(points);
        for (std::size_t row = 0; row < scores.size(); ++row) {
            const double mean = scores[row].mean + prior_score(configurations[unmeasured[row]]);
            deviations[unmeasured[row]] = fitted.loss_at(mean) - fitted.loss_at(mean - scores[row].deviation);
        }
    }
    return deviations;
}

double SourceSurrogate::Model::loss_at(double score) const
{
    return std::exp(centre + spread * score) - offset;
}

double SourceSurrogate::prior_score(const Configuration& configuration) const
{
    return m_options.score_per_departure * m_encoding.departure(m_translation.shared_part(configuration));
}

/// The best trials, and others evenly by rank.
std::vector<const TranslatedTrial*> SourceSurrogate::training_subset() const
{
    const std::vector<TranslatedTrial>& trials = m_translation.trials;
    const std::size_t best = std::min(trials.size(), m_options.best_trials);
    const std::size_t others = std::min(trials.size() - best, m_options.other_trials);
    std::vector<const TranslatedTrial*> chosen;
    chosen.reserve(best + others);
    for (std::size_t index = 0; index < best + others; ++index) {
        chosen.push_back(&trials[index < best ? index : best + (index - best) * (trials.size() - best) / others]);
    }
    return chosen;
}

const SourceSurrogate::Model& SourceSurrogate::model() const
{
    if (m_model.process) {
        return m_model;
    }
    const std::vector<const TranslatedTrial*> trials = training_subset();
    const auto count = static_cast<double>(trials.size());
    m_model.offset =
        std::max(m_options.least_offset, trials[static_cast<std::size_t>(m_options.offset_quantile * count)]->loss);
    const auto stretched = [&](const TranslatedTrial* trial) { return std::log(trial->loss + m_model.offset); };
    double squares = 0;
    for (const TranslatedTrial* trial : trials) {
        m_model.centre += stretched(trial) / count;
    }
    for (const TranslatedTrial* trial : trials) {
        squares += std::pow(stretched(trial) - m_model.centre, 2);
    }
    m_model.spread = std::max(std::sqrt(squares / count), m_options.least_spread);
    models::Observations observations{models::Points(m_encoding.width())};
    for (const TranslatedTrial* trial : trials) {
        observations.add(m_encoding.point_of(trial->configuration),
                         (stretched(trial) - m_model.centre) / m_model.spread - prior_score(trial->configuration),
                         std::min(trial->samples, m_options.most_samples));
    }
    const bool is_exact =
        std::all_of(trials.begin(), trials.end(), [](const TranslatedTrial* one) { return one->is_exact; });
    models::KernelLearner learner(m_encoding.prior(m_is_deterministic && is_exact));
    for (int step = 0; step < m_options.fitting_steps; ++step) {
        learner.step(models::GaussianProcess(learner.kernel(), observations).likelihood_gradient());
    }
    m_model.process.emplace(learner.kernel(), std::move(observations));
    return m_model;
}

} // namespace lamarck::knowledge
