#pragma once

#include "knowledge/published/rating.hpp"

namespace lamarck::knowledge::published {

struct ModelOptions {
    std::size_t fewest_ratings = 5;        ///< Needed of one related problem, to compose, and for the grid search.
    int levelling_rounds = 10;             ///< Iterations that bring the problems' ratings to a common level.
    std::size_t candidates_shown = 5;      ///< How many of the best predictions are reported.
    double neighbour_correlation = 0.80;   ///< Two problems are neighbours from this correlation.
    double least_coverage = 0.9;           ///< The share of the common configurations needed to take part in composing.
    std::size_t profiles_per_held_out = 3; ///< The grid search holds out one of this many full profiles. At least 2.
    std::size_t fewest_shown = 3;          ///< It shows the model at least this many ratings of such a profile.

    bool operator==(const ModelOptions&) const = default;
};

/// One problem's ratings: a row of the matrix.
struct Profile {
    struct Cell {
        std::uint32_t column = 0;
        double rating = 0;      ///< The mean of the trials that fall on the column.
        bool has_worked = true; ///< If not, the rating is zero, or the lowest of all if that is less.
    };

    std::string label;
    std::vector<Cell> cells; ///< By rising column.
    RatingTransform transform;
    bool is_partial = false; ///< It has under half as many cells as the fullest profile, as after probes.
};

/// The ratings of a family, for the configurations that are valid in the problem's space.
struct KnowledgeBase {
    std::vector<problems::Configuration> columns;
    std::vector<Profile> related;
    Profile own;
    std::vector<std::string> notes; ///< Which problems were left out and why, a sentence each.
    ModelOptions options;

    /// For each column: for how many related problems it worked.
    std::vector<std::size_t> raters() const;
};

/// Matches parameters by name. One that a related problem neither searches nor fixes counts as in the problem's
/// baseline. Without feedback, partial profiles are left out. Throws TooLittleKnown, and InputError if the rule is at
/// fault.
KnowledgeBase gather_base(const Evidence& evidence, const RatingRule& rule, bool uses_feedback,
                          const ModelOptions& options = {});

} // namespace lamarck::knowledge::published
