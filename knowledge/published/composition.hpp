#pragma once

#include "knowledge/published/base.hpp"

namespace lamarck::knowledge::published {

/// Two problems are neighbours from this correlation.
constexpr double k_neighbour_correlation = 0.80;

/// How the problems of a base relate, by the singular value decomposition of their ratings.
struct Composition {
    struct Entry {
        std::string label;
        std::vector<double> factors;         ///< Its row of U sqrt(S).
        std::vector<double> correlations;    ///< Pearson's, of its factors with those of each entry.
        std::vector<std::size_t> neighbours; ///< The most similar first.
        bool is_kept = false; ///< Every sibling that is not kept has a neighbour that is. The problem itself never is.
    };

    std::vector<Entry> entries;
    std::vector<double> singular_values;
    std::size_t configurations = 0;
    std::vector<std::string> incomplete; ///< The siblings that lack too many of those configurations to take part.

    support::Json json() const;
};

/// The decomposition needs a complete matrix, so it takes the largest one that it finds among the siblings and the
/// problem itself. Throws TooLittleKnown unless three problems share enough configurations.
Composition compose(const Base& base);

} // namespace lamarck::knowledge::published
