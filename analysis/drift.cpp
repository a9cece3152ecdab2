#include "analysis/drift.hpp"

#include "models/inference.hpp"
#include "models/summary.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::analysis {
namespace {

/// One disturbed run would otherwise hide any drift in the variance that it adds.
std::vector<double> without_outliers(std::span<const double> values, std::size_t fewest)
{
    std::vector<double> kept(values.begin(), values.end());
    const std::vector<std::size_t> outliers = models::find_outliers(values);
    for (auto position = outliers.rbegin(); position != outliers.rend() && kept.size() > fewest; ++position) {
        kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(*position));
    }
    return kept;
}

} // namespace

std::optional<Drift> find_drift(std::span<const double> costs, const DriftOptions& options)
{
    if (costs.size() < 2 * options.smallest_group) {
        return std::nullopt;
    }
    // The early group is the smaller, since a search measures the baseline most often at its end.
    const auto group_size = [&](std::size_t wanted) {
        return std::clamp(wanted, options.smallest_group, options.largest_group);
    };
    const auto early = without_outliers(costs.first(group_size(costs.size() / 6)), options.smallest_group);
    const auto late = without_outliers(costs.last(group_size(costs.size() / 2)), options.smallest_group);
    const double before = models::median(early);
    const double change = before == 0 ? 0 : (models::median(late) - before) / std::abs(before);
    return Drift{costs.size(), change,
                 std::abs(change) > options.noticeable && models::welch_p_value(early, late) < options.alpha};
}

} // namespace lamarck::analysis
