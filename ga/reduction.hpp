#pragma once

#include "ga/strategy/operators.hpp"

#include <functional>

namespace lamarck::ga {

/// Reverts parameters to their baseline values. One that is inactive in the baseline, or that fixed parameters keep
/// from its value there, reverts to its first value.
class Reduction {
public:
    using Group = std::vector<problems::Slot>;

    /// Whether a simpler configuration is as good as the one that it was made from.
    using IsAsGood = std::function<bool(const problems::Configuration&)>;

    /// Both must outlive the reduction.
    Reduction(const problems::Space& space, const problems::Configuration& baseline)
        : m_space(space), m_baseline(baseline)
    {
    }

    /// The active parameters that have left their baseline values. Those that seem least important in the trials `seen`
    /// come first.
    Group changed(const problems::Configuration& configuration, std::vector<Individual> seen = {}) const;

    /// With the parameters of `group` reverted. Nothing if that violates a constraint.
    std::optional<problems::Configuration> reverted(const problems::Configuration& configuration,
                                                    const Group& group) const;

    /// Reverts as many of `group` as it can while the result stays as good. It tries them together first. A large group
    /// that does harm is halved, so that a few important parameters among many cost a few tests each, and a small one
    /// is tried one by one.
    problems::Configuration reduce(problems::Configuration start, const Group& group, const IsAsGood& is_as_good) const;

private:
    problems::Gene baseline_gene(problems::Slot slot) const;

    const problems::Space& m_space;
    const problems::Configuration& m_baseline;
};

} // namespace lamarck::ga
