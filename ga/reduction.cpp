#include "ga/reduction.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

namespace lamarck::ga {
using problems::Configuration;
using problems::Gene;
using problems::Slot;
namespace {

constexpr std::size_t k_largest_tried_singly = 12;

/// How much lower trials rank with this gene than without, weighted by how well both sides were seen.
double apparent_gain(std::span<const Individual> ranked, Slot slot, Gene gene)
{
    std::array<double, 2> counts{};
    std::array<double, 2> sums{};
    for (std::size_t rank = 0; rank < ranked.size(); ++rank) {
        const std::size_t side = ranked[rank].configuration.genes[slot] == gene ? 1 : 0;
        counts[side] += 1;
        sums[side] += static_cast<double>(rank);
    }
    return counts[0] * counts[1] == 0
               ? 0
               : (sums[0] / counts[0] - sums[1] / counts[1]) / std::sqrt(1 / counts[0] + 1 / counts[1]);
}

} // namespace

Reduction::Group Reduction::changed(const Configuration& configuration, std::vector<Individual> seen) const
{
    keep_best(seen, seen.size());
    std::vector<double> gains;
    Group slots;
    for (Slot slot = 0; slot < configuration.genes.size(); ++slot) {
        const Gene gene = configuration.genes[slot];
        gains.push_back(apparent_gain(seen, slot, gene));
        if (gene != Gene::inactive && gene != baseline_gene(slot)) {
            slots.push_back(slot);
        }
    }
    std::stable_sort(slots.begin(), slots.end(), [&](Slot a, Slot b) { return gains[a] < gains[b]; });
    return slots;
}

std::optional<Configuration> Reduction::reverted(const Configuration& configuration, const Group& group) const
{
    // The baseline supplies a value for any parameter that reverting makes active.
    Configuration base = m_baseline;
    for (Slot slot = 0; slot < base.genes.size(); ++slot) {
        base.genes[slot] = base.genes[slot] == Gene::inactive ? Gene::inactive : baseline_gene(slot);
    }
    problems::Assignment values = m_space.searched(base);
    values.set_all(m_space.searched(configuration));
    for (const Slot slot : group) {
        const problems::Parameter& parameter = m_space.parameters()[slot];
        values.set(parameter.name, parameter.domain.value(baseline_gene(slot)));
    }
    return m_space.match(values).configuration;
}

Configuration Reduction::reduce(Configuration start, const Group& group, const IsAsGood& is_as_good) const
{
    std::set<support::Digest> rejected;
    for (std::vector<Group> stack{group}; !stack.empty();) {
        const Group next = std::move(stack.back());
        stack.pop_back();
        const auto candidate = reverted(start, next);
        if (candidate && (candidate == start || (!rejected.contains(candidate->digest()) && is_as_good(*candidate)))) {
            start = *candidate;
            continue;
        }
        rejected.insert(candidate.value_or(start).digest());
        const std::ptrdiff_t part = next.size() > k_largest_tried_singly ? (std::ssize(next) + 1) / 2 : 1;
        for (auto end = next.end(); next.size() > 1 && end != next.begin();) {
            const auto begin = end - std::min(part, end - next.begin());
            stack.emplace_back(begin, std::exchange(end, begin));
        }
    }
    return start;
}

Gene Reduction::baseline_gene(Slot slot) const
{
    const Gene gene = m_baseline.genes[slot];
    const problems::Domain& domain = m_space.parameters()[slot].domain;
    return gene != Gene::inactive && domain.keeps(gene) ? gene : domain.at(0);
}

} // namespace lamarck::ga
