#include "analysis/effects/counterfactual.hpp"

#include "problems/space/partial_configuration.hpp"

#include <algorithm>

namespace lamarck::analysis {
using models::Condition;
using models::Rule;
using problems::Gene;
using problems::Slot;
namespace {

/// A prime, so that neither rows nor their donors follow the period of a sorted table.
constexpr std::size_t k_scattering_stride = 7919;

const problems::Group& group_with(const problems::Space& space, Slot slot)
{
    return *std::find_if(space.groups().begin(), space.groups().end(), [&](const problems::Group& group) {
        return std::find(group.parameters.begin(), group.parameters.end(), slot) != group.parameters.end();
    });
}

} // namespace

Counterfactuals::Counterfactuals(const Evidence& evidence, const Sample& sample)
    : m_evidence(evidence), m_sample(sample), m_dependents(evidence.factors.size())
{
    for (Slot slot = 0; slot < evidence.factors.size(); ++slot) {
        if (const auto& when = evidence.space.parameters()[slot].when) {
            for (const Slot cause : parameters_behind(evidence.space, *when)) {
                m_dependents[cause].push_back(slot);
            }
        }
        m_free_rows.push_back(sample.design.rows_of({{slot, sample.design.variables()[slot].all_levels()}}).list());
    }
}

bool Counterfactuals::affects(Slot slot, const Rule& rule) const
{
    return std::any_of(rule.begin(), rule.end(), [&](const Condition& condition) {
        return condition.variable == slot
                   ? m_sample.design.splits(condition)
                   : std::binary_search(m_dependents[slot].begin(), m_dependents[slot].end(), condition.variable);
    });
}

std::vector<Code> Counterfactuals::dependent_codes(Slot slot, Gene gene, std::span<const std::uint32_t> rows) const
{
    const problems::Space& space = m_evidence.space;
    const problems::Group& group = group_with(space, slot);
    const auto genes_of = [&](std::size_t row) -> const std::vector<Gene>& {
        return m_evidence.trials[m_sample.trials[row]].configuration.genes;
    };
    problems::PartialConfiguration partial(space);
    std::vector<Code> active_codes(space.parameters().size());
    std::vector<Code> codes;
    std::size_t turn = 0;
    for (const std::uint32_t row : rows) {
        ++turn;
        for (const problems::Step& step : group.steps) {
            if (!partial.open(step.slot)) {
                continue;
            }
            const std::vector<std::uint32_t>& donors = m_free_rows[step.slot];
            const bool borrows = genes_of(row)[step.slot] == Gene::inactive && !donors.empty();
            const std::size_t source = borrows ? donors[turn * k_scattering_stride % donors.size()] : row;
            const Gene own = step.slot == slot ? gene : genes_of(source)[step.slot];
            partial.set(step.slot, own != Gene::inactive ? own : space.parameters()[step.slot].domain.at(0));
            active_codes[step.slot] = m_sample.design.variables()[step.slot].codes[source];
        }
        for (const Slot dependent : m_dependents[slot]) {
            codes.push_back(partial.configuration().genes[dependent] == Gene::inactive ? k_inactive
                                                                                       : active_codes[dependent]);
        }
    }
    return codes;
}

std::vector<double> Counterfactuals::shares_with_dependents(Slot slot, std::size_t level,
                                                            std::span<const Rule> rules) const
{
    const std::vector<std::uint32_t>& free = m_free_rows[slot];
    std::vector<std::uint32_t> rows(std::min(free.size(), m_sample.options.most_counterfactual_rows));
    for (std::size_t index = 0; index < rows.size(); ++index) {
        rows[index] = free[index * free.size() / rows.size()];
    }
    const std::vector<Slot>& dependents = m_dependents[slot];
    const std::vector<Code> codes = dependent_codes(slot, m_evidence.factors[slot].levels[level].gene, rows);
    const auto code_of = [&](std::size_t variable, std::size_t index) -> std::size_t {
        const auto found = std::lower_bound(dependents.begin(), dependents.end(), variable);
        if (found != dependents.end() && *found == variable) {
            return codes[index * dependents.size() + (found - dependents.begin())];
        }
        return variable == slot ? level : m_sample.design.variables()[variable].codes[rows[index]];
    };
    std::vector<double> result(rules.size());
    for (std::size_t column = 0; column < rules.size(); ++column) {
        const bool is_affected = affects(slot, rules[column]);
        for (std::size_t index = 0; is_affected && index < rows.size(); ++index) {
            const auto is_met = [&](const Condition& one) { return one.admits(code_of(one.variable, index)); };
            if (std::all_of(rules[column].begin(), rules[column].end(), is_met)) {
                result[column] += 1 / static_cast<double>(rows.size());
            }
        }
    }
    return result;
}

std::vector<std::vector<double>> Counterfactuals::shares(Slot slot, std::span<const Rule> rules) const
{
    const models::Design& design = m_sample.design;
    std::vector result(design.variables()[slot].levels, std::vector<double>(rules.size()));
    if (!m_dependents[slot].empty()) {
        for (std::size_t level = 0; level < result.size(); ++level) {
            result[level] = shares_with_dependents(slot, level, rules);
        }
        return result;
    }
    const models::RowSet free = design.rows_of({{slot, design.variables()[slot].all_levels()}});
    for (std::size_t column = 0; column < rules.size(); ++column) {
        for (const Condition& condition : rules[column]) {
            if (condition.variable != slot || !design.splits(condition)) {
                continue;
            }
            const std::size_t others = design.rows_of(models::without(rules[column], slot)).count_shared(free);
            for (std::size_t level = 0; level < result.size(); ++level) {
                result[level][column] =
                    condition.admits(level) ? static_cast<double>(others) / static_cast<double>(free.size()) : 0;
            }
        }
    }
    return result;
}

} // namespace lamarck::analysis
