#include "knowledge/transfer/profiles.hpp"

#include "support/parallel.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::knowledge {
namespace {

constexpr double k_largest_regret = 2;
constexpr models::Normal k_unknown_regret{0.5, 1};
constexpr std::size_t k_no_candidate = SIZE_MAX;

/// For each level, the candidate with the lowest loss.
std::vector<std::size_t> best_by_level(const Candidates& candidates, const std::vector<double>& losses,
                                       problems::Slot slot)
{
    std::vector<std::size_t> best(candidates.levels(slot).size(), k_no_candidate);
    for (std::size_t index = 0; index < losses.size(); ++index) {
        if (const problems::Gene gene = candidates.all()[index].genes[slot]; gene != problems::Gene::inactive) {
            std::size_t& holder = best[candidates.level_of(slot, gene)];
            holder = holder == k_no_candidate || losses[index] < losses[holder] ? index : holder;
        }
    }
    return best;
}

ValueProfile profile_of(const SourceSurrogate& surrogate, const Candidates& candidates,
                        const std::vector<double>& losses, problems::Slot slot)
{
    const std::vector<std::size_t> best = best_by_level(candidates, losses, slot);
    std::vector<problems::Configuration> configurations;
    double lowest = std::numeric_limits<double>::infinity();
    for (const std::size_t index : best) {
        if (index != k_no_candidate) {
            configurations.push_back(candidates.all()[index]);
            lowest = std::min(lowest, losses[index]);
        }
    }
    const std::vector<double> deviations = surrogate.deviations(configurations);
    auto deviation = deviations.begin();
    ValueProfile profile;
    for (const std::size_t index : best) {
        profile.push_back(index == k_no_candidate ? k_unknown_regret
                                                  : models::Normal{regret_of(losses[index] - lowest), *deviation++});
    }
    return profile;
}

} // namespace

double regret_of(double loss)
{
    return loss < 0 ? loss : k_largest_regret * (1 - std::exp(-loss / k_largest_regret));
}

std::vector<std::vector<ValueProfile>> value_profiles(const Sources& sources, const Candidates& candidates,
                                                      std::size_t parameters)
{
    const Sources::Losses losses = sources.losses(candidates.all());
    std::vector profiles(parameters, std::vector<ValueProfile>(sources.size()));
    support::parallel_for(sources.size(), [&](std::size_t source) {
        const SourceSurrogate& surrogate = sources.surrogate(source);
        for (problems::Slot slot = 0; slot < parameters; ++slot) {
            if (surrogate.translation().is_shared[slot]) {
                profiles[slot][source] = profile_of(surrogate, candidates, losses[source], slot);
            }
        }
    });
    return profiles;
}

bool is_known(const models::Normal& regret)
{
    return regret.mean != k_unknown_regret.mean || regret.deviation != k_unknown_regret.deviation;
}

bool is_at_best(const models::Normal& regret)
{
    return regret.mean <= std::max(k_negligible_regret, regret.deviation);
}

bool is_clearly_worse(const models::Normal& regret)
{
    return regret.mean > 2 * std::max(k_negligible_regret, regret.deviation);
}

double disagreement_of(const std::vector<ValueProfile>& profiles)
{
    std::vector<double> sums;
    double count = 0;
    for (const ValueProfile& profile : profiles) {
        sums.resize(std::max(sums.size(), profile.size()));
        for (std::size_t level = 0; level < profile.size(); ++level) {
            sums[level] += profile[level].mean;
        }
        count += profile.empty() ? 0 : 1;
    }
    return sums.empty() ? 0 : *std::min_element(sums.begin(), sums.end()) / count;
}

double profile_dissimilarity(const ValueProfile& a, const ValueProfile& b)
{
    constexpr double k_regret_of_less_interest = 0.3;
    double sum = 0;
    double weights = 0;
    for (std::size_t level = 0; level < a.size(); ++level) {
        const double weight = std::exp(-std::min(a[level].mean, b[level].mean) / k_regret_of_less_interest);
        const double gap = std::abs(a[level].mean - b[level].mean) - std::hypot(a[level].deviation, b[level].deviation);
        sum += weight * std::pow(std::max(gap, 0.0), 2);
        weights += weight;
    }
    return sum / weights;
}

} // namespace lamarck::knowledge
