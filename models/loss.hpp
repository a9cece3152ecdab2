#pragma once

#include <span>

namespace lamarck::models {

/// Says how much worse a cost is than the lowest, in a unit that carries over between problems: the logarithm of their
/// ratio. Where costs have no common sign, so that ratios mean nothing, it is their difference over the range of costs.
class LossScale {
public:
    /// Needs a finite cost. Infinite ones are failures.
    explicit LossScale(std::span<const double> costs);

    /// A failure is a little worse than the worst cost.
    double loss_of(double cost) const;
    double cost_of(double loss) const;

private:
    double m_lowest;
    double m_highest;
    bool m_has_ratios = false;
};

} // namespace lamarck::models
