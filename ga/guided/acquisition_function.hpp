#pragma once

#include "models/points.hpp"
#include "problems/space/configuration.hpp"

namespace lamarck::ga::guided {

/// Says how much configurations are worth measuring.
class AcquisitionFunction {
public:
    virtual ~AcquisitionFunction() = default;

    /// For each, a number of which higher is better. `points` are their encodings.
    virtual std::vector<double> acquisition_values(std::span<const problems::Configuration> configurations,
                                                   const models::Points& points) const = 0;
};

} // namespace lamarck::ga::guided
