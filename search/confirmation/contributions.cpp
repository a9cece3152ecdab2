#include "search/confirmation/contributions.hpp"

#include "ga/reduction.hpp"
#include "models/summary.hpp"

#include <algorithm>

namespace lamarck::search {
using problems::Configuration;
namespace {

struct Omission {
    std::string parameter;
    Configuration without;
    std::vector<double> gains;
};

} // namespace

void measure_contributions(const Confirmation& confirmation, results::RaceResult& race)
{
    const problems::Problem& problem = confirmation.problem;
    const results::RaceResult::Candidate& candidate = race.candidates[race.winner.value()];
    const Configuration winner =
        problem.space.match(confirmation.reader.trial(candidate.trial.value()).asked).configuration.value();
    const ga::Reduction reduction(confirmation.space(), problem.baseline.value());
    const ga::Reduction::Group changed = reduction.changed(winner);
    if (changed.size() == 1 && candidate.speedup) {
        race.contributions = {{problem.space.parameters()[changed.front()].name, *candidate.speedup}};
        return;
    }
    std::vector<Omission> omissions;
    for (const problems::Slot slot : changed) {
        if (auto without = reduction.reverted(winner, {slot})) {
            omissions.push_back({problem.space.parameters()[slot].name, std::move(*without)});
        }
    }
    // With the reduction's builds, these must still be fewer than the trials.
    if (omissions.size() > confirmation.study.search().plan.budget.value_or(SIZE_MAX) / 3 ||
        !confirmation.has_time_for(omissions.size())) {
        return;
    }
    const std::size_t turns = std::clamp(confirmation.options.runs_for_contributions / (omissions.size() + 1),
                                         confirmation.options.fewest_turns, confirmation.options.most_turns);
    for (std::size_t turn = 0; turn < turns && !omissions.empty() && !confirmation.dispatcher.is_late(); ++turn) {
        const auto whole = confirmation.dispatcher.run_unstored(winner);
        for (Omission& omission : omissions) {
            const auto cost = whole && !confirmation.dispatcher.is_late()
                                  ? confirmation.dispatcher.run_unstored(omission.without)
                                  : std::nullopt;
            if (const auto gain = cost ? problem.goal.gain(*whole, *cost) : std::nullopt) {
                omission.gains.push_back(*gain);
            }
        }
    }
    for (const Omission& omission : omissions) {
        if (omission.gains.size() >= confirmation.options.fewest_turns) {
            const auto [least, most] = std::minmax_element(omission.gains.begin(), omission.gains.end());
            race.contributions.push_back({omission.parameter, {models::median(omission.gains), *least, *most}});
        }
    }
    std::stable_sort(race.contributions.begin(), race.contributions.end(),
                     [](const auto& a, const auto& b) { return a.gain.estimate > b.gain.estimate; });
}

} // namespace lamarck::search
