#pragma once

#include "models/points.hpp"
#include "problems/space/configuration.hpp"

namespace lamarck::ga::guided {

/// Says how much configurations are worth measuring.
class Judge {
public:
    virtual ~Judge() = default;

    /// For each, a number of which higher is better. `points` are their encodings.
    virtual std::vector<double> merits(std::span<const problems::Configuration> configurations,
                                       const models::Points& points) const = 0;
};

} // namespace lamarck::ga::guided
