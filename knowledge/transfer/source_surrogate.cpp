#include "knowledge/transfer/source_surrogate.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::knowledge {
using problems::Configuration;
namespace {

constexpr std::size_t k_best_lessons = 50;
constexpr std::size_t k_other_lessons = 130;
constexpr int k_fitting_steps = 20;
constexpr double k_least_offset = 0.05;
constexpr double k_offset_quantile = 0.5;
constexpr double k_least_spread = 1e-3;

} // namespace

// Where the relative has parameters of its own, several lessons fall on one configuration, and the best one counts.
// A noisy relative's luckiest samples would pass for its optimum, so there the model answers everywhere.
SourceSurrogate::SourceSurrogate(Translation translation, const ga::guided::Encoding& encoding, bool is_deterministic)
    : m_translation(std::move(translation)), m_encoding(encoding), m_is_deterministic(is_deterministic)
{
    if (is_deterministic || m_translation.lessons.size() > k_best_lessons + k_other_lessons) {
        m_measured.reserve(m_translation.lessons.size());
        for (const TranslatedTrial& lesson : m_translation.lessons) {
            if (lesson.is_exact) {
                m_measured.emplace(lesson.configuration.digest(), lesson.loss);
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
            losses[unmeasured[row]] = std::exp(fitted.centre + fitted.spread * means[row]) - fitted.offset;
        }
    }
    return losses;
}

/// The best lessons, and others evenly by rank.
std::vector<const TranslatedTrial*> SourceSurrogate::curriculum() const
{
    const std::vector<TranslatedTrial>& lessons = m_translation.lessons;
    const std::size_t best = std::min(lessons.size(), k_best_lessons);
    const std::size_t others = std::min(lessons.size() - best, k_other_lessons);
    std::vector<const TranslatedTrial*> chosen;
    chosen.reserve(best + others);
    for (std::size_t index = 0; index < best + others; ++index) {
        chosen.push_back(&lessons[index < best ? index : best + (index - best) * (lessons.size() - best) / others]);
    }
    return chosen;
}

const SourceSurrogate::Model& SourceSurrogate::model() const
{
    if (m_model.process) {
        return m_model;
    }
    const std::vector<const TranslatedTrial*> lessons = curriculum();
    const auto count = static_cast<double>(lessons.size());
    m_model.offset = std::max(k_least_offset, lessons[static_cast<std::size_t>(k_offset_quantile * count)]->loss);
    const auto stretched = [&](const TranslatedTrial* lesson) { return std::log(lesson->loss + m_model.offset); };
    double squares = 0;
    for (const TranslatedTrial* lesson : lessons) {
        m_model.centre += stretched(lesson) / count;
    }
    for (const TranslatedTrial* lesson : lessons) {
        squares += std::pow(stretched(lesson) - m_model.centre, 2);
    }
    m_model.spread = std::max(std::sqrt(squares / count), k_least_spread);
    models::Observations observations{models::Points(m_encoding.width())};
    for (const TranslatedTrial* lesson : lessons) {
        observations.add(m_encoding.point_of(lesson->configuration),
                         (stretched(lesson) - m_model.centre) / m_model.spread);
    }
    const bool is_exact =
        std::all_of(lessons.begin(), lessons.end(), [](const TranslatedTrial* one) { return one->is_exact; });
    models::KernelLearner learner(m_encoding.prior(m_is_deterministic && is_exact));
    for (int step = 0; step < k_fitting_steps; ++step) {
        learner.step(models::GaussianProcess(learner.kernel(), observations).likelihood_gradient());
    }
    m_model.process.emplace(learner.kernel(), std::move(observations));
    return m_model;
}

} // namespace lamarck::knowledge
