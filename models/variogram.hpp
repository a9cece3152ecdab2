#pragma once

#include <span>
#include <vector>

namespace lamarck::models {

/// Two things, and how unlike they turned out.
struct ObservedPair {
    std::vector<double> distances; ///< One for each dimension. A usual distance is about 1.
    double dissimilarity = 0;      ///< A mean squared difference. Positive.
};

struct VariogramOptions {
    double prior_pairs = 0.1; ///< The prior of a slope counts as much as this many pairs.
    int iterations = 30;
};

/// A linear variogram: the dissimilarity of two things is the sum of their distances, each times its dimension's slope.
/// A dimension that no pair differs in gets the usual slope.
class Variogram {
public:
    /// `fallback` is the usual slope if no pair differs in anything.
    Variogram(std::span<const ObservedPair> pairs, std::size_t dimensions, double fallback,
              const VariogramOptions& options = {});

    /// What all dimensions would have if they were alike.
    double usual_slope() const { return m_usual_slope; }

    double dissimilarity(std::span<const double> distances) const;

private:
    double m_usual_slope;
    std::vector<double> m_slopes;
};

} // namespace lamarck::models
