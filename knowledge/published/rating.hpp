#pragma once

#include "knowledge/evidence.hpp"

/// The recommender of Christoforidis (2016).
namespace lamarck::knowledge::published {

/// How the ratings of different problems are made comparable.
enum class Scale : std::uint8_t {
    common,   ///< They average 10, and problems agree in level on the configurations that they share.
    baseline, ///< Each problem's baseline has 10.
    none
};

/// In the order of the enumeration.
const std::vector<std::string>& scale_names();

struct RatingRule {
    std::string expression; ///< Over metrics and options; higher is better. Empty for the problem's objective.
    Scale scale = Scale::common;

    bool operator==(const RatingRule&) const = default;
};

/// Turns one problem's values of the expression or objective into ratings.
struct RatingTransform {
    bool is_reciprocal = false;
    double sign = 1;
    double shift = 0;
    double factor = 1;

    double rating_of(double value) const { return factor * ((is_reciprocal ? 1 / value : sign * value) - shift); }

    /// Nothing if no value has that rating.
    std::optional<double> value_of(double rating) const;
};

/// One problem's trials in the terms of a rule.
struct RatedTrials {
    std::vector<double> values; ///< For each reading. NaN if it failed, or if the expression is no number there.
    RatingTransform transform;  ///< With a factor of 1.
    std::string fault;          ///< Why no working trial has a value, as a phrase. Empty if one has.
};

/// Without an expression, a problem that was tuned for something else is rated by this problem's objective anyway.
/// Throws InputError if the expression is malformed.
RatedTrials rate_trials(const Evidence& evidence, const RelatedProblem& stored, const RatingRule& rule);

} // namespace lamarck::knowledge::published
