#pragma once

#include "knowledge/transfer/family_model.hpp"

namespace lamarck::knowledge {

/// What the sources say of one value of the recommended configuration.
struct ValueEvidence {
    std::string name;
    problems::Value value;
    double gain = 0; ///< Over the mean of the parameter's other values, as a share of the best performance.

    /// The problem's aspect to which the value belongs, or empty if it holds for the whole family. Nothing if the
    /// sources disagree and no aspect says which of them to follow, or if only the nearest of them show a gain.
    std::optional<Aspects> aspect;

    /// Of the sources that `aspect` does not set apart: the labels of those that show the value's gain, of
    /// those that are clearly better with another, and how many have varied the parameter.
    std::vector<std::string> agreeing;
    std::vector<std::string> opposing;
    std::size_t able = 0;
};

/// For the values that gain more than the uncertainty, in the family or in the model's nearest sources. The largest
/// gain comes first. `related` are those of the model. The attributions are those of `model_of_whole_family`, which a
/// report shows, as far as that has the value, the objective and all the problems.
std::vector<ValueEvidence> evidence_for_values(const FamilyModel& model, std::span<const RelatedProblem> related);

} // namespace lamarck::knowledge
