#include "ga/strategy/operators.hpp"

#include "support/random.hpp"

#include <algorithm>
#include <array>

namespace lamarck::ga {
using problems::Configuration;
using problems::Gene;

std::vector<double> fitness_of(std::span<const Individual> individuals)
{
    const auto count_below = [&](double cost) {
        return std::count_if(individuals.begin(), individuals.end(),
                             [&](const Individual& other) { return other.cost < cost; });
    };
    const bool is_positive =
        std::all_of(individuals.begin(), individuals.end(), [](const Individual& one) { return one.cost > 0; });
    const bool is_negative = count_below(0) == std::ssize(individuals);
    std::vector<double> fitness;
    for (const Individual& one : individuals) {
        fitness.push_back(is_positive   ? 1 / one.cost
                          : is_negative ? -one.cost
                                        : static_cast<double>(std::ssize(individuals) - count_below(one.cost)));
    }
    return fitness;
}

Configuration cross(const Configuration& mother, const Configuration& father, support::Random& random)
{
    Configuration child = mother;
    for (std::size_t slot = 0; slot < child.genes.size(); ++slot) {
        // An inactive gene has nothing to pass on, and the child may need a value there.
        const Gene other = father.genes[slot];
        if (other != Gene::inactive && (child.genes[slot] == Gene::inactive || random.chance(0.5))) {
            child.genes[slot] = other;
        }
    }
    return child;
}

Gene mutate_gene(const problems::Domain& domain, Gene gene, support::Random& random, const MutationOptions& options)
{
    if (domain.size() < 2) {
        return gene;
    }
    if (domain.size() <= options.largest_small_domain || !domain.is_ordered()) {
        return domain.at((domain.rank(gene) + 1 + random.below(domain.size() - 1)) % domain.size());
    }
    if (random.chance(options.redraw_chance)) {
        return domain.draw(random);
    }
    constexpr std::array<std::int64_t, 4> k_moves{-2, -1, 1, 2};
    const auto step =
        static_cast<std::int64_t>(domain.is_continuous() ? domain.size() / options.steps_per_interval : 1);
    return domain.moved(gene, k_moves[random.below(k_moves.size())] * step);
}

void mutate(const problems::Space& space, Configuration& configuration, support::Random& random,
            const MutationOptions& options)
{
    std::vector<std::size_t> slots;
    for (std::size_t slot = 0; slot < configuration.genes.size(); ++slot) {
        if (configuration.genes[slot] != Gene::inactive && space.parameters()[slot].domain.size() > 1) {
            slots.push_back(slot);
        }
    }
    if (!slots.empty()) {
        const std::size_t slot = random.pick(slots);
        configuration.genes[slot] =
            mutate_gene(space.parameters()[slot].domain, configuration.genes[slot], random, options);
    }
}

void keep_best(std::vector<Individual>& individuals, std::size_t count)
{
    std::stable_sort(individuals.begin(), individuals.end(),
                     [](const Individual& a, const Individual& b) { return a.cost < b.cost; });
    individuals.resize(std::min(individuals.size(), count));
}

} // namespace lamarck::ga
