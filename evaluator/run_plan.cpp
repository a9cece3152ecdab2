#include "evaluator/run_plan.hpp"

#include "models/summary.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::evaluator {
namespace {

constexpr double k_least_margin = 0.02;
constexpr double k_spreads_of_margin = 2;

} // namespace

RunPlan RunPlan::prescribed(const problems::Protocol& protocol)
{
    return {protocol.warmups.value_or(0), protocol.repetitions.value_or(1), protocol.repetitions.value_or(1)};
}

bool RunPlan::wants_another(std::span<const double> costs) const
{
    const bool is_cold = cold_penalty > 0 && costs.size() == 1;
    const std::span<const double> warm = cold_penalty > 0 && costs.size() > 1 ? costs.subspan(1) : costs;
    const auto runs = static_cast<int>(is_cold ? 0 : warm.size());
    if (static_cast<int>(warm.size()) < fewest_runs || runs >= most_runs || !cost_to_beat) {
        return runs < most_runs;
    }
    // The margin narrows with each run, since a precise value is of no use for a result that is not the best.
    const double margin = std::max(k_least_margin, k_spreads_of_margin * noise) / static_cast<double>(warm.size());
    return models::median(warm) <= *cost_to_beat + std::abs(*cost_to_beat) * (margin + (is_cold ? cold_penalty : 0));
}

} // namespace lamarck::evaluator
