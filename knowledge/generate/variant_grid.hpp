#pragma once

#include "knowledge/transfer/aspect_values.hpp"
#include "knowledge/transfer/family_model.hpp"

/// The variants of a family, tuned or not.
namespace lamarck::knowledge {

/// Every combination, with the last aspect changing fastest. Nothing if there are more than `most`.
std::optional<std::vector<Aspects>> combinations_of(const VariantGrid& grid, std::size_t most);

/// The untuned variant whose results would bring all untuned ones nearest to a tuned one, by the model's variogram. The
/// variants are the combinations of what the model's problem, the `related` ones and the `listed` ones have. Nothing if
/// all are tuned on the model's platform.
std::optional<Aspects> most_informative_variant(const FamilyModel& model, std::span<const RelatedProblem> related,
                                                std::span<const Aspects> listed);

/// The stored problem whose aspects are nearest, with `aspects` in place of its own. Needs a related problem.
problems::Definition nearest_definition(std::span<const RelatedProblem> related, const Aspects& aspects);

} // namespace lamarck::knowledge
