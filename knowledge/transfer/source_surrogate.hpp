#pragma once

#include "ga/guided/encoding.hpp"
#include "knowledge/transfer/translation.hpp"

#include <unordered_map>

namespace lamarck::knowledge {

struct SourceSurrogateOptions {
    std::size_t best_trials = 50;     ///< The model is trained on this many of the best trials,
    std::size_t other_trials = 130;   ///< and on this many others, spread evenly by rank.
    int fitting_steps = 20;           ///< Gradient steps for the kernel's hyperparameters.
    double offset_quantile = 0.5;     ///< This quantile of the losses is added to them before the logarithm is taken,
    double least_offset = 0.05;       ///< but at least this.
    double least_spread = 1e-3;       ///< The lowest standard deviation by which the logarithms are divided.
    double score_per_departure = 0.1; ///< The prior mean of one departure from the baseline, in those deviations.
    std::size_t most_samples = 12;    ///< More samples do not make a trial more certain.
};

/// One related problem's loss at every configuration of a space: as measured, or else as a Gaussian process predicts
/// it. So problems can be compared that share no configuration. The model is fitted when it is first needed.
class SourceSurrogate {
public:
    /// The encoding must outlive the surrogate.
    SourceSurrogate(Translation translation, const ga::guided::Encoding& encoding, bool is_deterministic,
                    const SourceSurrogateOptions& options = {});

    const Translation& translation() const { return m_translation; }
    std::vector<double> losses(std::span<const problems::Configuration> configurations) const;

    /// The standard deviations of those losses; 0 where they were measured exactly. They take much longer.
    std::vector<double> deviations(std::span<const problems::Configuration> configurations) const;

private:
    /// Models (log(loss + offset) - centre) / spread. The logarithm stretches the differences among good
    /// configurations.
    struct Model {
        double offset = 0;
        double centre = 0;
        double spread = 1;
        std::optional<models::GaussianProcess> process;

        double loss_at(double score) const;
    };

    const Model& model() const;
    double prior_score(const problems::Configuration& configuration) const;
    std::vector<const TranslatedTrial*> training_subset() const;

    Translation m_translation;
    const ga::guided::Encoding& m_encoding;
    bool m_is_deterministic;
    SourceSurrogateOptions m_options;
    std::unordered_map<support::Digest, double, support::DigestHash> m_measured;
    mutable Model m_model;
};

} // namespace lamarck::knowledge
