#include "models/variogram.hpp"

#include <cmath>
#include <numeric>

namespace lamarck::models {

// Squared differences scatter in proportion to their size, so the fit maximises a gamma likelihood. Multiplicative
// updates keep the slopes positive (Févotte and Idier, Neural Computation 23, 2011).
Variogram::Variogram(std::span<const ObservedPair> pairs, std::size_t dimensions, double fallback,
                     const VariogramOptions& options)
{
    double distance = 0;
    double observed = 0;
    for (const ObservedPair& pair : pairs) {
        distance = std::accumulate(pair.distances.begin(), pair.distances.end(), distance);
        observed += pair.dissimilarity;
    }
    m_usual_slope = distance > 0 ? observed / distance : fallback;
    m_slopes.assign(dimensions, m_usual_slope);
    std::vector<double> upwards(dimensions);
    std::vector<double> downwards(dimensions);
    for (int iteration = 0; iteration < options.iterations; ++iteration) {
        for (std::size_t dimension = 0; dimension < dimensions; ++dimension) {
            // The prior is a gamma distribution's for the slope, which lets a slope fall far below the usual one.
            upwards[dimension] = options.prior_pairs / m_slopes[dimension];
            downwards[dimension] = options.prior_pairs / m_usual_slope;
        }
        for (const ObservedPair& pair : pairs) {
            const double fitted = dissimilarity(pair.distances);
            for (std::size_t dimension = 0; dimension < dimensions && fitted > 0; ++dimension) {
                upwards[dimension] += pair.distances[dimension] * pair.dissimilarity / (fitted * fitted);
                downwards[dimension] += pair.distances[dimension] / fitted;
            }
        }
        for (std::size_t dimension = 0; dimension < dimensions; ++dimension) {
            m_slopes[dimension] *= std::sqrt(upwards[dimension] / downwards[dimension]);
        }
    }
}

double Variogram::dissimilarity(std::span<const double> distances) const
{
    return std::inner_product(distances.begin(), distances.end(), m_slopes.begin(), 0.0);
}

} // namespace lamarck::models
