#include "models/warp.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lamarck::models {

Warp::Warp(std::span<const double> costs, double rank_share, double typical_share)
    : m_sorted(costs.begin(), costs.end()), m_rank_share(rank_share)
{
    std::sort(m_sorted.begin(), m_sorted.end());
    const auto failures = std::lower_bound(m_sorted.begin(), m_sorted.end(), std::numeric_limits<double>::infinity());
    const auto above_best = std::upper_bound(m_sorted.begin(), failures, m_sorted.front());
    if (above_best != failures) {
        m_unit = above_best[static_cast<std::ptrdiff_t>(typical_share * static_cast<double>(failures - above_best))] -
                 m_sorted.front();
    }
    double sum = 0;
    double squares = 0;
    const auto count = static_cast<double>(costs.size());
    for (const double cost : costs) {
        const double score = (*this)(cost);
        sum += score;
        squares += score * score;
    }
    m_mean = sum / count;
    if (m_sorted.front() != m_sorted.back()) {
        m_deviation = std::sqrt(squares / count - m_mean * m_mean);
    }
}

double Warp::operator()(double cost) const
{
    return (std::lerp(by_size(cost), by_rank(cost), m_rank_share) - m_mean) / m_deviation;
}

/// The root of the share of lower costs, where equal ones count half.
double Warp::by_rank(double cost) const
{
    const auto equal = std::equal_range(m_sorted.begin(), m_sorted.end(), cost);
    const auto twice_rank = (equal.first - m_sorted.begin()) + (equal.second - m_sorted.begin());
    return std::sqrt(static_cast<double>(twice_rank) / static_cast<double>(2 * m_sorted.size()));
}

/// 0 at the lowest cost, 1/2 at a typical one, and 1 for a failure.
double Warp::by_size(double cost) const
{
    if (std::isinf(cost)) {
        return 1;
    }
    const double excess = m_unit > 0 ? (cost - m_sorted.front()) / m_unit : 0;
    return std::isfinite(excess) ? excess / (1 + std::abs(excess)) : 1;
}

} // namespace lamarck::models
