#pragma once

#include "knowledge/evidence.hpp"
#include "knowledge/transfer/predictor.hpp"

namespace lamarck::knowledge {

/// The answer of the default model of `recommend`.
struct Suggestion {
    /// From this similarity on, a problem is said to resemble another.
    static constexpr double k_resembles = 0.5;

    Prediction choice;
    std::vector<Prediction> runners_up;
    std::vector<Prediction> asked;
    std::string objective;
    std::size_t probes = 0;
    std::optional<double> trust;
    std::vector<Similarity> sources;
    problems::Assignment from_aspects; ///< What the ranked assignments of the aspects decided. Only before any probe.
    std::vector<std::string> notes;    ///< What limits the answer, a sentence each.

    support::Json json(const problems::Space& space) const;
};

/// Never null. Throws TooLittleKnown if no sibling can be inherited from.
std::unique_ptr<FamilyPrior> require_family_prior(const Evidence& evidence);

/// Searches the predictions for the best configuration, and also predicts those `asked` about. The same evidence gives
/// the same answer. Throws as require_family_prior, and if the problem has had a few trials and all failed.
Suggestion suggest(const Evidence& evidence, std::span<const problems::Configuration> asked);

} // namespace lamarck::knowledge
