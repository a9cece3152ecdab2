#pragma once

#include <span>
#include <vector>

namespace lamarck::models {

/// Turns costs of any sign and scale into scores that a Gaussian process can fit. It keeps their order, stretches the
/// low end, and squeezes the high one, where costs can be a hundred times the best. The scores of the costs that it
/// was made from have mean 0 and, unless all are equal, variance 1.
class Warp {
public:
    /// Needs a cost; an infinite one is a failure. `rank_share`, from 0 to 1, is how far scores go by rank, not size:
    /// ranks bring out the smallest differences among the best, and with them any noise.
    /// By size, scores flatten beyond the cost that `typical_share` of the others, below 1, do not reach.
    Warp(std::span<const double> costs, double rank_share, double typical_share = 0.75);

    double operator()(double cost) const;

private:
    double by_rank(double cost) const;
    double by_size(double cost) const;

    std::vector<double> m_sorted;
    double m_rank_share;
    double m_unit = 0; ///< The typical distance from the lowest cost.
    double m_mean = 0;
    double m_deviation = 1;
};

} // namespace lamarck::models
