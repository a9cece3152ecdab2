#include "ga/guided/islands.hpp"

#include "ga/strategy/topology.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::ga::guided {
namespace {

/// With the kernel's own weights, one dominant parameter would leave a single good niche. With equal weights,
/// populations could differ in nothing that matters. The square roots are a compromise.
models::Kernel niche_metric_of(models::Kernel kernel)
{
    for (float& weight : kernel.weights) {
        weight = std::sqrt(weight);
    }
    const float total = kernel.total_weight();
    for (float& weight : kernel.weights) {
        weight /= total;
    }
    return kernel;
}

} // namespace

bool Island::is_in_other_niche(std::span<const float> point) const
{
    return std::any_of(better_leaders.begin(), better_leaders.end(),
                       [&](const Trial* leader) { return niche_metric.distance(point, leader->point) < niche_radius; });
}

Islands::Islands(const Settings& settings)
    : m_settings(settings), m_routes(migration_routes(settings.topology, settings.populations)),
      m_proposals(settings.populations)
{
}

std::size_t Islands::next_turn(std::optional<std::size_t> leading)
{
    m_was_extra_turn = leading && !m_was_extra_turn;
    return m_was_extra_turn ? *leading : m_turn++ % m_proposals.size();
}

Island Islands::island(std::size_t population, const Posterior& posterior) const
{
    Island island{.niche_metric = niche_metric_of(posterior.kernel()),
                  .niche_radius = m_settings.guided.breeding.niche_radius};
    std::vector<bool> was_seen(m_proposals.size());
    std::vector<bool> has_leader(m_proposals.size());
    for (const Posterior::RankedTrial& ranked : posterior.ranking()) {
        const Trial* trial = ranked.trial;
        const std::size_t home = trial->population;
        if (home == population || (!was_seen[home] && receives(population, home))) {
            island.mates.push_back(trial);
        }
        was_seen[home] = true;
        if (home == population) {
            if (island.elites.size() < m_settings.population_size && !island.is_in_other_niche(trial->point)) {
                island.elites.push_back(trial);
            }
        } else if (island.elites.empty() && !has_leader[home] && !island.is_in_other_niche(trial->point)) {
            island.better_leaders.push_back(trial);
            has_leader[home] = true;
        }
    }
    return island;
}

/// Migrants stay for one generation in each migration interval.
bool Islands::receives(std::size_t population, std::size_t source) const
{
    const std::size_t generation = m_proposals[population] / m_settings.population_size;
    const std::vector<std::size_t>& routes = m_routes[source];
    return generation > 0 && generation % m_settings.migration_interval == 0 &&
           std::find(routes.begin(), routes.end(), population) != routes.end();
}

} // namespace lamarck::ga::guided
