#pragma once

#include "problems/space/configuration.hpp"

namespace lamarck::ga {

/// What some related problems, the sources, say about the configurations of one space.
class TransferPrior {
public:
    /// A row for each source, and a column for each configuration.
    using Losses = std::vector<std::vector<double>>;

    virtual ~TransferPrior() = default;

    /// For each source, of which there is at least one: how much it counts before any result. They add up to 1.
    virtual const std::vector<double>& shares() const = 0;

    /// How much worse than its best each configuration is on each source, in the unit of models::LossScale. It is an
    /// estimate where the source has not measured it. The same configuration always gets the same answer.
    virtual Losses losses(std::span<const problems::Configuration> configurations) const = 0;

    /// Valid, distinct configurations that did well on the sources.
    virtual const std::vector<problems::Configuration>& top_configurations() const = 0;
};

} // namespace lamarck::ga
