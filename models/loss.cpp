#include "models/loss.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lamarck::models {
namespace {

constexpr double k_loss_of_failing = 0.5;

} // namespace

LossScale::LossScale(std::span<const double> costs)
    : m_lowest(std::numeric_limits<double>::max()), m_highest(std::numeric_limits<double>::lowest())
{
    for (const double cost : costs) {
        if (std::isfinite(cost)) {
            m_lowest = std::min(m_lowest, cost);
            m_highest = std::max(m_highest, cost);
        }
    }
    m_has_ratios = m_lowest > 0 || m_highest < 0;
    if (!m_has_ratios && m_lowest == m_highest) {
        m_highest = 1;
    }
}

double LossScale::loss_of(double cost) const
{
    if (std::isinf(cost)) {
        return loss_of(m_highest) + k_loss_of_failing;
    }
    if (!m_has_ratios) {
        return (cost / 2 - m_lowest / 2) / (m_highest / 2 - m_lowest / 2);
    }
    const double growth = std::log(std::abs(cost)) - std::log(std::abs(m_lowest));
    return m_lowest > 0 ? growth : -growth;
}

double LossScale::cost_of(double loss) const
{
    return m_has_ratios ? m_lowest * std::exp(m_lowest > 0 ? loss : -loss) : std::lerp(m_lowest, m_highest, loss);
}

} // namespace lamarck::models
