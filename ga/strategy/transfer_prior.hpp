#pragma once

#include "problems/space/configuration.hpp"

namespace lamarck::ga {

/// What related problems say about the configurations of one space. It is how a search gets its prior.
class TransferPrior {
public:
    /// A row for each relative, and a column for each configuration.
    using Losses = std::vector<std::vector<double>>;

    virtual ~TransferPrior() = default;

    /// For each relative, of which there is at least one: how much it counts before any result. They add up to 1.
    virtual const std::vector<double>& shares() const = 0;

    /// How much worse than its best each relative finds each configuration, as models::LossScale counts. It is an
    /// estimate where the relative has not measured it. The same configuration always gets the same answer.
    virtual Losses losses(std::span<const problems::Configuration> configurations) const = 0;

    /// Valid, distinct configurations that did well there.
    virtual const std::vector<problems::Configuration>& favourites() const = 0;
};

} // namespace lamarck::ga
