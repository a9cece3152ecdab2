#pragma once

#include "knowledge/transfer/candidates.hpp"
#include "models/gaussian/normal.hpp"

namespace lamarck::knowledge {

/// A loss that is flattened towards the bad end, where losses matter little and vary most. Near 0 it is the share of
/// the best performance that is lost.
double regret_of(double loss);

/// A smaller regret is none, however exactly it was measured.
constexpr double k_negligible_regret = 0.02;

/// False for a level that no candidate has, such as one that the constraints rule out.
bool is_known(const models::Normal& regret);

bool is_at_best(const models::Normal& regret);
bool is_clearly_worse(const models::Normal& regret);

/// What one source says about one parameter: for each level, the regret of the best candidate that has it, less that of
/// the best level. Empty if the source has not varied the parameter.
using ValueProfile = std::vector<models::Normal>;

/// By parameter, and then by source. A level that no candidate has counts as bad, and is very uncertain.
std::vector<std::vector<ValueProfile>> value_profiles(const Sources& sources, const Candidates& candidates,
                                                      std::size_t parameters);

/// The mean regret of the level whose mean regret over the profiles is lowest.
double disagreement_of(const std::vector<ValueProfile>& profiles);

/// The mean squared difference of two profiles beyond their uncertainty. Good levels count most.
double profile_dissimilarity(const ValueProfile& a, const ValueProfile& b);

} // namespace lamarck::knowledge
