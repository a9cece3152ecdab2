#include "ga/guided/offspring.hpp"

#include "ga/strategy/operators.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::ga::guided {

Offspring::Offspring(const Context& context, const Surrogate& surrogate,
                     const AcquisitionFunction& acquisition_function, const Island& island, support::Random& random)
    : m_context(context), m_options(context.settings.guided.breeding), m_encoding(surrogate.encoding()),
      m_acquisition_function(acquisition_function), m_island(island), m_random(random),
      m_variation(context.space, m_encoding.relevance(surrogate.kernel()), random, m_options), m_partial(context.space),
      m_points(m_encoding.width())
{
}

std::vector<Child> Offspring::breed_children(std::vector<Child> earlier)
{
    for (Child& child : earlier) {
        admit(std::move(child));
    }
    if (m_points.size() > m_options.survivors) {
        score_new_children();
    }
    add_round(m_options.children, [&] { return child_of_elites(); });
    for (int round = 0; round < m_options.rounds_of_grandchildren && !m_children.empty(); ++round) {
        const std::size_t scored = m_children.size();
        add_round(m_options.grandchildren, [&] { return grandchild(scored); });
    }
    return survivors();
}

std::vector<Child> Offspring::breed_neighbours()
{
    if (!m_island.elites.empty()) {
        const Trial& leader = *m_island.elites.front();
        add_round(m_options.neighbours, [&] {
            Child child{leader.repaired, {leader.id}};
            m_variation.mutate_one(child.configuration);
            return child;
        });
    }
    return survivors();
}

void Offspring::add_round(std::size_t count, const std::function<Child()>& breed)
{
    for (std::size_t tries = 0; tries < m_options.tries_per_child * count && m_points.size() < count; ++tries) {
        admit(breed());
    }
    score_new_children();
}

std::vector<Child> Offspring::survivors()
{
    m_children.resize(std::min(m_children.size(), m_options.survivors));
    return std::move(m_children);
}

Child Offspring::child_of_elites()
{
    const std::vector<const Trial*>& elites = m_island.elites;
    if (elites.empty() || m_random.chance(m_options.immigrant_chance)) {
        return {m_context.sampler.draw(m_random)};
    }
    const auto pick_elite = [&] { return elites[pick_rank(elites.size(), m_options.mean_parent_rank)]; };
    const Trial* mother = pick_elite();
    Child child{mother->repaired, {mother->id}};
    const bool drifts = m_random.chance(m_options.drift_chance);
    const bool crosses = !drifts && m_random.chance(m_options.crossover_chance);
    if (crosses) {
        const Trial* father = m_random.chance(0.5) ? pick_elite() : m_random.pick(m_island.mates);
        child = {cross(mother->repaired, father->repaired, m_random), {mother->id, father->id}};
    }
    if (!(drifts || crosses) || m_random.chance(0.5)) {
        m_variation.mutate(child.configuration);
    }
    if (drifts) {
        m_variation.drift(child.configuration);
    }
    return child;
}

Child Offspring::grandchild(std::size_t scored)
{
    Child child = m_children[pick_rank(scored, m_options.mean_child_rank)];
    m_variation.mutate(child.configuration);
    return child;
}

/// The chance falls exponentially with the rank.
std::size_t Offspring::pick_rank(std::size_t count, double mean_rank)
{
    return static_cast<std::size_t>(-mean_rank * std::log(1 - m_random.unit())) % count;
}

void Offspring::admit(Child child)
{
    problems::Configuration& configuration = child.configuration;
    if (!m_partial.settle(configuration, m_random) || m_context.history.knows(configuration) ||
        !m_seen.insert(configuration.digest()).second) {
        return;
    }
    if (const std::vector<float> point = m_encoding.point_of(configuration); !m_island.is_in_other_niche(point)) {
        m_points.add(point);
        m_children.push_back(std::move(child));
    }
}

void Offspring::score_new_children()
{
    const std::size_t first = m_children.size() - m_points.size();
    std::vector<problems::Configuration> configurations;
    for (std::size_t index = first; index < m_children.size(); ++index) {
        configurations.push_back(std::move(m_children[index].configuration));
    }
    const std::vector<double> values = m_acquisition_function.acquisition_values(configurations, m_points);
    for (std::size_t index = 0; index < values.size(); ++index) {
        m_children[first + index].configuration = std::move(configurations[index]);
        m_children[first + index].acquisition_value = values[index];
    }
    std::stable_sort(m_children.begin(), m_children.end(),
                     [](const Child& a, const Child& b) { return a.acquisition_value > b.acquisition_value; });
    m_points = models::Points(m_points.width());
}

} // namespace lamarck::ga::guided
