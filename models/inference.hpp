#pragma once

#include <optional>
#include <span>
#include <vector>

/// What samples of noisy measurements allow one to say.
namespace lamarck::models {

struct Interval {
    double estimate = 0;
    double low = 0;
    double high = 0;
};

/// How far `second` lies above `first`: the median of all pairwise differences (Hodges and Lehmann), with the interval
/// of the Mann-Whitney test, which misses with a chance of at most `alpha`. It assumes no distribution, and a few wild
/// values hardly move it. The ends are infinite where the samples are too small for that confidence.
Interval shift_between(std::span<const double> first, std::span<const double> second, double alpha);

/// The two-sided p-value of Welch's test that two means are equal. Each sample needs two values.
double welch_p_value(std::span<const double> first, std::span<const double> second);

/// How many standard errors a 95 % interval reaches to each side, by Student's t. No degrees of freedom count as one.
double interval_factor(std::size_t freedom);

/// An estimate of the standard deviation from the median absolute deviation.
double robust_spread(std::span<const double> values);

/// The spread in proportion to the median's size. Nothing for one value, or a median of zero.
std::optional<double> relative_spread(std::span<const double> values);

/// The positions of values that lie over 3.5 robust spreads (Iglewicz and Hoaglin) and over 5 % from the median.
/// Fewer than three values have none.
std::vector<std::size_t> find_outliers(std::span<const double> values);

} // namespace lamarck::models
