#pragma once

#include "knowledge/published/base.hpp"

namespace lamarck::knowledge::published {

/// How the problems of a base relate, by the singular value decomposition of their ratings.
struct Composition {
    struct Entry {
        std::string label;
        std::vector<double> factors;         ///< Its row of U sqrt(S).
        std::vector<double> correlations;    ///< Pearson's, of its factors with those of each entry.
        std::vector<std::size_t> neighbours; ///< The most similar first.
        bool is_kept = false; ///< A related problem is kept, or has a neighbour that is. The own problem never is.
    };

    std::vector<Entry> entries;
    std::vector<double> singular_values;
    std::size_t configurations = 0;
    std::vector<std::string> incomplete; ///< The problems that lack too many of those configurations to take part.
    double neighbour_correlation = 0;    ///< As in ModelOptions.

    support::Json json() const;
};

/// The decomposition needs a complete matrix, so it takes the largest one that it finds among the related problems and
/// the problem itself. Throws TooLittleKnown unless three problems share enough configurations.
Composition compose(const KnowledgeBase& base);

} // namespace lamarck::knowledge::published
