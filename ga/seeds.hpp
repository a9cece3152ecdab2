#pragma once

#include "ga/strategy/settings.hpp"
#include "problems/space/space.hpp"

namespace lamarck::ga {

/// Distinct valid configurations that bring the values of the starts into every population. The first of each start
/// takes what is left open from the baseline, and the others draw it. Where too little is open to give each population
/// one, the rest get mutants. Where fixed parameters keep the baseline out of `space`, the nearest configuration to it
/// comes last.
std::vector<problems::Configuration> seeds_from(const std::vector<problems::Assignment>& starts,
                                                const problems::Space& space,
                                                const std::optional<problems::Configuration>& baseline,
                                                const Settings& settings);

} // namespace lamarck::ga
