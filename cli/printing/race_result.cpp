#include "cli/printing/race_result.hpp"

#include "cli/printing/output.hpp"
#include "models/summary.hpp"
#include "problems/units.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

namespace lamarck::cli {

std::string describe(const models::Interval& speedup)
{
    return fmt::format("{:.3f}x ({:.0f} % interval {:.3f} to {:.3f})", speedup.estimate,
                       100 * results::RaceResult::k_confidence, speedup.low, speedup.high);
}

std::string describe_cost(double cost, const problems::Goal& goal, const problems::Units& units)
{
    const std::string unit = problems::unit_of(goal.objective.formula, units);
    return fmt::format("{} = {}{}", goal.objective.formula.text(), figure(goal.cost_of(cost)),
                       unit.empty() ? "" : " " + unit);
}

std::string describe(const results::RaceResult::Candidate& candidate, const problems::Goal& goal,
                     const problems::Units& units)
{
    const std::size_t outliers = models::find_outliers(candidate.costs).size();
    return fmt::format("{} (median of {}{})", describe_cost(models::median(candidate.costs), goal, units),
                       support::count_of(candidate.costs.size(), "fresh run"),
                       outliers > 0 ? ", " + support::count_of(outliers, "outlier") : "");
}

std::string describe_gain(const results::RaceResult& race)
{
    if (!race.winner || !race.reference || race.candidates[*race.reference].has_failed) {
        return "";
    }
    const results::RaceResult::Candidate& winner = race.candidates[*race.winner];
    const std::string figures = winner.speedup ? describe(*winner.speedup) : "";
    if (winner.beats_reference) {
        return winner.speedup ? figures : "significantly better, in an objective that has no ratio";
    }
    return "no significant gain" + (winner.speedup ? ": " + figures : "");
}

} // namespace lamarck::cli
