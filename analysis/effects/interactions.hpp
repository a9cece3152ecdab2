#pragma once

#include "analysis/effects/jackknife.hpp"

namespace lamarck::analysis {

struct PairEffect {
    problems::Slot first = 0;
    problems::Slot second = 0;
    double strength = 0; ///< On the sample's scale.
    Interaction interaction;
};

/// For each two parameters that share a rule, the two moves that interact most, among levels that were tried in all
/// four combinations. Only supported ones are given, the strongest first. That one parameter makes another active is no
/// interaction.
std::vector<PairEffect> find_interactions(const Evidence& evidence, const Sample& sample, const Fits& fits,
                                          const Counterfactuals& counterfactuals);

} // namespace lamarck::analysis
