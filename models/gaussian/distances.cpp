#include "models/gaussian/distances.hpp"

namespace lamarck::models {
using Eigen::Index;

Distances::Distances(const Points& points, std::size_t width)
    : m_blocks((std::ssize(points) + k_block - 1) / k_block), m_width(static_cast<Index>(width))
{
    m_values.setZero(k_block, m_blocks * m_width);
    for (Index row = 0; row < std::ssize(points); ++row) {
        for (Index feature = 0; feature < m_width; ++feature) {
            m_values(row % k_block, row / k_block * m_width + feature) = points[row][feature];
        }
    }
}

// Without `flatten`, GCC at -O2 calls Eigen's assignments, and the sums leave their registers.
[[gnu::flatten]] void Distances::measure(const Kernel& kernel, std::span<const float> point, Index first,
                                         Eigen::ArrayXf& result) const
{
    for (Index block = first / k_block; block < m_blocks; ++block) {
        Eigen::Array<float, k_block, 1> sum = Eigen::Array<float, k_block, 1>::Zero();
        for (Index feature = 0; feature < m_width; ++feature) {
            const auto gaps = m_values.col(block * m_width + feature) - point[feature];
            if (kernel.metrics[feature] == Metric::rough) {
                sum += gaps.abs().min(1.0F) * kernel.weights[feature];
            } else {
                sum += gaps.square() * kernel.weights[feature];
            }
        }
        result.segment<k_block>(block * k_block) = sum;
    }
}

[[gnu::flatten]] void Distances::add_by_feature(const Kernel& kernel, std::span<const float> point, Index first,
                                                const Eigen::ArrayXf& factors, Eigen::ArrayXf& sums) const
{
    for (Index feature = 0; feature < m_width; ++feature) {
        Eigen::Array<float, k_block, 1> sum = Eigen::Array<float, k_block, 1>::Zero();
        for (Index block = first / k_block; block < m_blocks; ++block) {
            const auto gaps = m_values.col(block * m_width + feature) - point[feature];
            if (kernel.metrics[feature] == Metric::rough) {
                sum += gaps.abs().min(1.0F) * factors.segment<k_block>(block * k_block);
            } else {
                sum += gaps.square() * factors.segment<k_block>(block * k_block);
            }
        }
        sums[feature] += sum.sum();
    }
}

} // namespace lamarck::models
