#include "ga/guided/tried_values.hpp"

#include <algorithm>

namespace lamarck::ga::guided {

void TriedValues::add(const problems::Configuration& configuration)
{
    for (problems::Slot slot = 0; slot < m_ranks.size(); ++slot) {
        if (const problems::Gene gene = configuration.genes[slot]; gene != problems::Gene::inactive) {
            m_ranks[slot].insert(m_space.parameters()[slot].domain.rank(gene));
        }
    }
}

double TriedValues::count_untried(const problems::Configuration& configuration) const
{
    double count = 0;
    for (problems::Slot slot = 0; slot < m_ranks.size(); ++slot) {
        const problems::Domain& domain = m_space.parameters()[slot].domain;
        if (configuration.genes[slot] == problems::Gene::inactive || domain.size() < 2) {
            continue;
        }
        const std::set<std::uint64_t>& tried = m_ranks[slot];
        const std::uint64_t rank = domain.rank(configuration.genes[slot]);
        const auto above = tried.lower_bound(rank);
        const std::uint64_t gap = std::min(above == tried.end() ? domain.size() : *above - rank,
                                           above == tried.begin() ? domain.size() : rank - *std::prev(above));
        const double reach = domain.is_ordered() ? static_cast<double>(domain.size() - 1) / 4 : 1;
        count += std::min(static_cast<double>(gap) / reach, 1.0);
    }
    return count;
}

} // namespace lamarck::ga::guided
