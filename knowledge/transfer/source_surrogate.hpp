#pragma once

#include "ga/guided/encoding.hpp"
#include "knowledge/transfer/translation.hpp"

#include <unordered_map>

namespace lamarck::knowledge {

/// One relative's loss at every configuration of a space: what it measured, and elsewhere what a model of its results
/// predicts. That is what lets histories be compared that share no configuration. The model is fitted when first
/// needed.
class SourceSurrogate {
public:
    /// The encoding must outlive the surface.
    SourceSurrogate(Translation translation, const ga::guided::Encoding& encoding, bool is_deterministic);

    const Translation& translation() const { return m_translation; }
    std::vector<double> losses(std::span<const problems::Configuration> configurations) const;

private:
    /// Of the logarithm of the loss plus `offset`, which stretches the good end, in units of `spread` from `centre`.
    struct Model {
        double offset = 0;
        double centre = 0;
        double spread = 1;
        std::optional<models::GaussianProcess> process;
    };

    const Model& model() const;
    std::vector<const TranslatedTrial*> curriculum() const;

    Translation m_translation;
    const ga::guided::Encoding& m_encoding;
    bool m_is_deterministic;
    std::unordered_map<support::Digest, double, support::DigestHash> m_measured;
    mutable Model m_model;
};

} // namespace lamarck::knowledge
