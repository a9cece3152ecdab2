#pragma once

#include "problems/goal.hpp"
#include "results/race_result.hpp"

/// How the result of a confirmation or a comparison is shown.
namespace lamarck::cli {

/// "1.52x (95 % interval 1.41 to 1.60)".
std::string describe(const models::Interval& speedup);

/// "time = 0.123 (median of 8 fresh runs, 1 outlier)".
std::string describe(const results::RaceResult::Candidate& candidate, const problems::Goal& goal,
                     const problems::Units& units = {});

/// "time = 0.1234 s".
std::string describe_cost(double cost, const problems::Goal& goal, const problems::Units& units);

/// The winner against the reference, with the words "no significant gain" where there is none.
/// Empty if there is no working reference.
std::string describe_gain(const results::RaceResult& race);

} // namespace lamarck::cli
