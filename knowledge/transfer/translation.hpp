#pragma once

#include "knowledge/family.hpp"

namespace lamarck::knowledge {

/// A source's trial in the genes of another space, where it need not be valid.
struct TranslatedTrial {
    problems::Configuration configuration; ///< A gene is inactive where the source had no such value.
    double loss = 0;
    bool has_worked = true;
    bool is_exact = true; ///< No value had to be replaced by the nearest one, or be left out.
    std::size_t samples = 1;
    bool is_winner = false;
};

/// A source's results as far as they bear on another space. Parameters are matched by name.
struct Translation {
    std::vector<bool> is_shared;         ///< For each parameter of the other space: the source has varied it.
    std::vector<TranslatedTrial> trials; ///< The lowest loss first.

    /// Without the genes that the source has not varied.
    problems::Configuration shared_part(problems::Configuration configuration) const;
};

/// A failure for lack of time or memory counts like any other. Something must have worked for the source.
Translation translate(const RelatedProblem& source, const problems::Space& space);

} // namespace lamarck::knowledge
