#pragma once

#include "knowledge/published/rating.hpp"

namespace lamarck::knowledge::published {

/// A sibling must have rated so many configurations for there to be a base.
constexpr std::size_t k_fewest_ratings = 5;

/// One problem's ratings: a row of the matrix.
struct Profile {
    struct Cell {
        std::uint32_t column = 0;
        double rating = 0;      ///< The mean of the trials that fall on the column.
        bool has_worked = true; ///< If not, the rating is zero, or the lowest of all if that is less.
    };

    std::string label;
    std::vector<Cell> cells; ///< By rising column.
    Gauge gauge;
    bool is_partial = false; ///< It has under half as many cells as the fullest sibling, as probes leave it.
};

/// The ratings of a family, for the configurations that are valid in the problem's space.
struct Base {
    std::vector<problems::Configuration> columns;
    std::vector<Profile> siblings;
    Profile own;
    std::vector<std::string> notes; ///< Who was left out and why, a sentence each.

    /// For each column: for how many siblings it worked.
    std::vector<std::size_t> raters() const;
};

/// Matches parameters by name. One that a sibling neither searches nor fixes counts as in the problem's baseline.
/// Without feedback, partial profiles are left out. Throws TooLittleKnown, and InputError if the rule is at fault.
Base gather_base(const Evidence& evidence, const RatingRule& rule, bool uses_feedback);

} // namespace lamarck::knowledge::published
