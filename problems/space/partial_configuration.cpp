#include "problems/space/partial_configuration.hpp"

#include "support/text.hpp"

namespace lamarck::problems {

PartialConfiguration::PartialConfiguration(const Space& space)
    : m_space(&space), m_configuration{std::vector<Gene>(space.parameters().size(), Gene::inactive)},
      m_values(space.constants())
{
}

bool PartialConfiguration::open(Slot slot)
{
    ++m_effort;
    const std::size_t parameters = m_configuration.genes.size();
    if (slot >= parameters) {
        m_values[slot] = m_space->derived()[slot - parameters].formula.evaluate(m_values).value;
        return false;
    }
    const auto& when = m_space->parameters()[slot].when;
    if (!when || when->evaluate(m_values).value.truth()) {
        return true;
    }
    set(slot, Gene::inactive);
    return false;
}

void PartialConfiguration::set(Slot slot, Gene gene)
{
    m_configuration.genes[slot] = gene;
    m_values[slot] = m_space->parameters()[slot].domain.value(gene);
}

const Clause* PartialConfiguration::first_violated(const Step& step) const
{
    for (const Clause& clause : step.clauses) {
        if (!clause.test.holds(m_values)) {
            return &clause;
        }
    }
    return nullptr;
}

std::string PartialConfiguration::explain(const Clause& clause) const
{
    Assignment involved;
    for (const Slot cause : clause.causes) {
        if (!m_values[cause].is_none()) {
            involved.set(m_space->parameters()[cause].name, m_values[cause]);
        }
    }
    return involved.str() + " violates the constraint " + support::in_quotes(clause.test.text()) +
           "; change one of these values or the constraint";
}

void PartialConfiguration::load(const Configuration& configuration)
{
    for (const Group& group : m_space->groups()) {
        for (const Step& step : group.steps) {
            if (open(step.slot)) {
                set(step.slot, configuration.genes[step.slot]);
            }
        }
    }
}

bool PartialConfiguration::settle(Configuration& candidate, support::Random& random)
{
    for (const Group& group : m_space->groups()) {
        for (const Step& step : group.steps) {
            if (open(step.slot)) {
                const Gene gene = candidate.genes[step.slot];
                const Domain& domain = m_space->parameters()[step.slot].domain;
                set(step.slot, gene != Gene::inactive && domain.keeps(gene) ? gene : domain.draw(random));
            }
            if (first_violated(step) != nullptr) {
                return false;
            }
        }
    }
    candidate = m_configuration;
    return true;
}

bool PartialConfiguration::draw(const Group& group, support::Random& random)
{
    for (const Step& step : group.steps) {
        if (open(step.slot)) {
            set(step.slot, m_space->parameters()[step.slot].domain.draw(random));
        }
        if (first_violated(step) != nullptr) {
            return false;
        }
    }
    return true;
}

bool PartialConfiguration::draw_until_valid(const Group& group, support::Random& random, std::uint64_t effort)
{
    for (const std::uint64_t limit = m_effort + effort; m_effort < limit;) {
        if (draw(group, random)) {
            return true;
        }
    }
    return false;
}

} // namespace lamarck::problems
