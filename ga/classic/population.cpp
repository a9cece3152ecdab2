#include "ga/classic/population.hpp"

#include <algorithm>
#include <utility>

namespace lamarck::ga {

Population::Population(const Context& context, std::size_t index)
    : m_context(context), m_index(index), m_random(context.settings.seed, index), m_partial(context.space)
{
}

std::optional<Proposal> Population::next_child()
{
    const History& history = m_context.history;
    while (m_bred < m_context.settings.population_size && !m_is_exhausted) {
        ++m_bred;
        auto child = m_parents.size() < 2 ? draw() : breed();
        if (!child) {
            continue;
        }
        const auto known = history.find(child->configuration);
        if (known && history[*known].state != History::State::pending) {
            add_child(*known, child->configuration);
            continue;
        }
        m_awaited.push_back({known.value_or(history.next_id()), child->configuration});
        if (!known) {
            return child;
        }
    }
    return std::nullopt;
}

bool Population::take_result(TrialId trial)
{
    const auto is_this = [&](const Awaited& awaited) { return awaited.trial == trial; };
    for (const Awaited& awaited : m_awaited) {
        if (is_this(awaited)) {
            add_child(trial, awaited.configuration);
        }
    }
    return std::erase_if(m_awaited, is_this) > 0;
}

void Population::add_migrant(Individual individual)
{
    m_migrants.push_back(std::move(individual));
    keep_best(m_migrants, m_context.settings.population_size);
}

void Population::advance()
{
    const Settings& settings = m_context.settings;
    const auto earlier_best = best() != nullptr ? std::optional(best()->cost) : std::nullopt;
    keep_best(m_parents, std::max<std::size_t>(1, m_parents.size() / settings.classic.parents_per_elite));
    for (auto* joining : {&m_children, &m_migrants}) {
        std::move(joining->begin(), joining->end(), std::back_inserter(m_parents));
        joining->clear();
    }
    keep_best(m_parents, m_parents.size());
    m_stagnant = earlier_best && best()->cost >= *earlier_best ? m_stagnant + 1 : 0;
    const std::size_t patience =
        std::max<std::size_t>(1, settings.generations / settings.classic.generations_per_patience);
    if (++m_age >= settings.generations || m_stagnant >= patience) {
        m_parents.clear();
        m_age = m_stagnant = 0;
    }
    m_fitness = fitness_of(m_parents);
    m_bred = 0;
    ++m_generation;
}

std::optional<Proposal> Population::breed()
{
    const Individual& mother = m_parents[m_random.weighted(m_fitness)];
    const Individual& father = m_parents[m_random.weighted(m_fitness)];
    problems::Configuration child = cross(mother.configuration, father.configuration, m_random);
    if (m_random.chance(m_context.settings.classic.mutation_chance)) {
        mutate(m_context.space, child, m_random, m_context.settings.classic.mutation);
    }
    if (!m_partial.settle(child, m_random)) {
        return std::nullopt;
    }
    return Proposal{std::move(child), Origin::offspring, m_index, m_generation, {mother.trial, father.trial}};
}

std::optional<Proposal> Population::draw()
{
    auto drawn = m_context.draw_new(m_random);
    m_is_exhausted = !drawn;
    return drawn ? std::optional(Proposal{std::move(*drawn), Origin::random, m_index, m_generation}) : std::nullopt;
}

void Population::add_child(TrialId trial, const problems::Configuration& asked)
{
    const History& history = m_context.history;
    if (history[trial].state == History::State::ok) {
        m_children.push_back({history.repaired(trial, asked), history[trial].mean, trial});
    }
}

} // namespace lamarck::ga
