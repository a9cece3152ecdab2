#include "ga/seeds.hpp"

#include "ga/strategy/operators.hpp"
#include "problems/fixing/conflicts.hpp"
#include "problems/fixing/fixed_parameters.hpp"
#include "problems/space/partial_configuration.hpp"
#include "support/random.hpp"

#include <algorithm>

namespace lamarck::ga {
using problems::Configuration;
namespace {

constexpr std::uint64_t k_seeding_stream = 0x5EED;

/// A single completion may be poor for reasons that have nothing to do with the start's values.
constexpr std::size_t k_spare_seeds = 2;
constexpr std::size_t k_tries_per_mutant = 20;

} // namespace

std::vector<Configuration> seeds_from(const std::vector<problems::Assignment>& starts, const problems::Space& space,
                                      const std::optional<Configuration>& baseline, const Settings& settings)
{
    support::Random random(settings.seed, k_seeding_stream);
    std::vector<Configuration> seeds;
    const auto add = [&](Configuration seed) {
        if (std::find(seeds.begin(), seeds.end(), seed) == seeds.end()) {
            seeds.push_back(std::move(seed));
        }
    };
    for (const problems::Assignment& start : starts) {
        add(problems::complete(space, start, baseline, random));
    }
    for (std::size_t turn = starts.size(); !starts.empty() && turn < settings.populations + k_spare_seeds; ++turn) {
        add(problems::complete(space, starts[turn % starts.size()], std::nullopt, random));
    }
    problems::PartialConfiguration partial(space);
    const std::size_t originals = seeds.size();
    for (std::size_t turn = 0;
         originals > 0 && seeds.size() < settings.populations && turn < k_tries_per_mutant * settings.populations;
         ++turn) {
        Configuration mutant = seeds[turn % originals];
        mutate(space, mutant, random);
        if (partial.settle(mutant, random)) {
            add(std::move(mutant));
        }
    }
    if (baseline && !problems::lies_in(space, *baseline)) {
        add(problems::complete(space, {}, baseline, random));
    }
    return seeds;
}

} // namespace lamarck::ga
