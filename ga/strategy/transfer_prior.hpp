#pragma once

#include "problems/space/configuration.hpp"

#include <numeric>

namespace lamarck::ga {

/// What some related problems, the sources, say about the configurations of one space.
class TransferPrior {
public:
    /// A row for each source, and a column for each configuration.
    using Losses = std::vector<std::vector<double>>;

    virtual ~TransferPrior() = default;

    /// For each source, of which there is at least one: how much it counts before any result. They add up to 1.
    virtual const std::vector<double>& shares() const = 0;

    /// 1 if one source has all of the shares, and 1 / n for n equal ones.
    double concentration() const { return std::inner_product(shares().begin(), shares().end(), shares().begin(), 0.0); }

    /// How much worse than its best each configuration is on each source, in the unit of models::LossScale. It is an
    /// estimate where the source has not measured it. The same configuration always gets the same answer.
    virtual Losses losses(std::span<const problems::Configuration> configurations) const = 0;

    /// What to add to the sources' mean regret, taken by their shares, to get the regret that is expected of each
    /// configuration. For some parameters, other sources are the better guide.
    virtual std::vector<double> corrections(std::span<const problems::Configuration> configurations) const = 0;

    /// For each parameter: the regret that its best compromise value has on the sources. Where they disagree, a new
    /// problem is likely to differ too.
    virtual const std::vector<double>& disagreements() const = 0;

    /// Valid, distinct configurations that did well on the sources: at least one. The first is expected to be the best.
    virtual const std::vector<problems::Configuration>& top_configurations() const = 0;
};

} // namespace lamarck::ga
