#pragma once

#include "knowledge/evidence.hpp"
#include "knowledge/transfer/predictor.hpp"

namespace lamarck::knowledge {

struct SuggestionOptions {
    std::size_t shortlist_size = 5; ///< The best predictions that are kept and mutated: the choice and its runners-up.
    int climbing_rounds = 4;        ///< Rounds of hill climbing on the predictions.
    int mutants_per_round = 80;     ///< Mutations of the shortlist that are predicted in one round.
    double low_trust = 0.5;         ///< Below this trust in the sources, a note warns of poor predictions.
    FamilyModelOptions model;
    PredictorOptions predictor;
};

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
    problems::Assignment from_aspects; ///< The values that belong to one of its aspects. Only before any probe.
    std::vector<std::string> notes;    ///< What limits the answer, a sentence each.

    support::Json json(const problems::Space& space) const;
};

/// Never null. Throws TooLittleKnown if no related problem can be a source.
std::unique_ptr<FamilyModel> require_family_model(const Evidence& evidence, const FamilyModelOptions& options = {});

/// Searches the predictions for the best configuration, and also predicts those `asked` about. The same evidence gives
/// the same answer. Throws as require_family_model, and if the problem has had a few trials and all failed.
Suggestion suggest(const Evidence& evidence, std::span<const problems::Configuration> asked,
                   const SuggestionOptions& options = {});

} // namespace lamarck::knowledge
