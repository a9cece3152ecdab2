#pragma once

#include "knowledge/aspects/fixed_output.hpp"
#include "knowledge/aspects/generation.hpp"
#include "knowledge/aspects/sources.hpp"

namespace lamarck::knowledge {

struct AspectComparison {
    Attribution attribution;
    std::vector<std::string> gaps; ///< The problems that were left out, a sentence each.

    support::Json json() const;
};

/// Needs two problems with enough results.
AspectComparison compare_aspects(const KnowledgeSources& sources);

enum class GenerationModel : std::uint8_t {
    family, ///< The FamilyModel, which `recommend` and inheritance use too.
    thesis  ///< The rules of Haspel's thesis, applied to what mattered in each problem.
};

/// In the order of the enumeration.
const std::vector<std::string>& generation_model_names();

struct GenerationRequest {
    std::filesystem::path problem; ///< If empty, the family's model takes the space of the nearest stored problem.
    Aspects variant;
    Aspects aspects; ///< In place of the problem's. Any part of a platform's name will do.
    KnowledgeSources sources;
    std::optional<GenerationModel> model; ///< By default the thesis's only with `classes` or `.relevance` files.
    std::optional<int> classes;
    ValueTarget output;
};

struct Generation {
    GenerationModel model = GenerationModel::family;
    std::string name;
    GeneratedKnowledge generated;
    FixedOutput fixed;
    std::optional<problems::Assignment> configuration; ///< The fixed values, and the rest from the baseline.
    std::optional<double> expected_cost;               ///< Of the fixed values, as a share of the best performance.
    std::optional<Aspects> next_variant;               ///< Tuning it would teach the most.

    support::Json json() const;
};

/// Measures nothing, and does not learn from the problem's own results.
Generation generate_for(const GenerationRequest& request);

} // namespace lamarck::knowledge
