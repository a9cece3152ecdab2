#pragma once

#include "models/gaussian/kernel.hpp"
#include "models/points.hpp"

#include <Eigen/Core>

namespace lamarck::models {

/// The inner loops of a Gaussian process: from one point to a fixed set of points. Only for use inside this folder.
/// The set is kept in blocks whose sums fit into vector registers while all features pass by.
class Distances {
public:
    /// Only the first `width` columns count.
    Distances(const Points& points, std::size_t width);

    /// The length of the arrays below: the number of points, rounded up to whole blocks.
    Eigen::Index padded_size() const { return m_blocks * k_block; }

    /// Sets the weighted distance from `point` to each point of the set, at least from number `first` on.
    void measure(const Kernel& kernel, std::span<const float> point, Eigen::Index first, Eigen::ArrayXf& result) const;

    /// Adds to each feature's sum its unweighted distances from `point`, each times the factor of the other point.
    /// The factors before number `first`, and those of the padding, must be zero.
    void add_by_feature(const Kernel& kernel, std::span<const float> point, Eigen::Index first,
                        const Eigen::ArrayXf& factors, Eigen::ArrayXf& sums) const;

private:
    static constexpr Eigen::Index k_block = 16;

    Eigen::Index m_blocks;
    Eigen::Index m_width;
    Eigen::Array<float, k_block, Eigen::Dynamic> m_values; ///< A column for each feature of each block.
};

} // namespace lamarck::models
