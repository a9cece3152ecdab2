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

struct GenerationRequest {
    std::filesystem::path problem; ///< May be empty, which leaves names, values and constraints unchecked.
    Aspects aspects;               ///< In place of the problem's. Any part of a platform's name will do.
    KnowledgeSources sources;
    int classes = k_last_relevant_rank;
    ValueTarget output;
};

struct Generation {
    std::string name;
    GeneratedKnowledge generated;
    FixedOutput fixed;
    std::optional<problems::Assignment> configuration; ///< The fixed values, and the rest from the baseline.

    support::Json json() const;
};

/// Measures nothing, and does not look at the problem's own results.
Generation generate_for(const GenerationRequest& request);

} // namespace lamarck::knowledge
