#include "problems/space/groups.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <map>

#include <boost/dynamic_bitset.hpp>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/connected_components.hpp>
#include <boost/graph/depth_first_search.hpp>
#include <fmt/core.h>

namespace lamarck::problems {
namespace {

/// An edge leads from an option to one that it reads.
using Dependencies = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS>;
using Ties = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS>;
using ParameterSet = boost::dynamic_bitset<>;

/// The parameters and derived options of a definition, by slot. Fixed options depend on nothing and are left out.
class Options {
public:
    explicit Options(const SpaceDefinition& definition) : m_definition(definition) {}

    std::size_t parameters() const { return m_definition.parameters.size(); }
    std::size_t size() const { return parameters() + m_definition.derived.size(); }

    const std::string& name(Slot slot) const
    {
        return slot < parameters() ? m_definition.parameters[slot].name
                                   : m_definition.derived[slot - parameters()].name;
    }

    const Expression* expression(Slot slot) const
    {
        if (slot >= parameters()) {
            return &m_definition.derived[slot - parameters()].formula;
        }
        const auto& when = m_definition.parameters[slot].when;
        return when ? &*when : nullptr;
    }

    std::vector<Slot> read_by(const Expression* expression) const
    {
        std::vector<Slot> slots = expression != nullptr ? expression->slots() : std::vector<Slot>();
        std::erase_if(slots, [&](Slot slot) { return slot >= size(); });
        return slots;
    }

private:
    const SpaceDefinition& m_definition;
};

/// Lists each option after those that it reads, and reports a cycle.
class OrderVisitor : public boost::default_dfs_visitor {
public:
    OrderVisitor(const Options& options, std::vector<Slot>& order) : m_options(&options), m_order(&order) {}

    void discover_vertex(Slot slot, const Dependencies& /*graph*/) { m_path.push_back(slot); }

    void finish_vertex(Slot slot, const Dependencies& /*graph*/)
    {
        m_path.pop_back();
        if (slot < m_options->size()) {
            m_order->push_back(slot);
        }
    }

    void back_edge(Dependencies::edge_descriptor edge, const Dependencies& graph) const
    {
        const Slot first = boost::target(edge, graph);
        std::vector<std::string> names;
        for (auto at = std::find(m_path.begin(), m_path.end(), first); at != m_path.end(); ++at) {
            names.push_back(m_options->name(*at));
        }
        names.push_back(m_options->name(first));
        throw support::InputError(fmt::format("{}: dependency cycle: {}; rewrite one of these conditions or formulas "
                                              "so that it does not read the next",
                                              m_options->expression(first)->place(), support::join(names, " -> ")));
    }

private:
    const Options* m_options;
    std::vector<Slot>* m_order;
    std::vector<Slot> m_path;
};

/// Options of short constraints come first, so that a partial configuration is rejected as early as possible.
std::vector<Slot> dependency_order(const Options& options, const std::vector<Expression>& constraints)
{
    const Slot root = options.size();
    Dependencies graph(root + 1);
    std::multimap<std::size_t, std::vector<Slot>> by_length;
    for (const Expression& constraint : constraints) {
        for (const Expression& part : constraint.conjuncts()) {
            const std::vector<Slot> read = options.read_by(&part);
            by_length.emplace(read.size(), read);
        }
    }
    for (const auto& [length, read] : by_length) {
        for (const Slot slot : read) {
            boost::add_edge(root, slot, graph);
        }
    }
    for (Slot slot = 0; slot < root; ++slot) {
        for (const Slot read : options.read_by(options.expression(slot))) {
            boost::add_edge(slot, read, graph);
        }
    }
    std::vector<Slot> order;
    std::vector<boost::default_color_type> colours(root + 1);
    boost::depth_first_search(graph, OrderVisitor(options, order), colours.data(), root);
    return order;
}

/// For each option, the parameters that can change it; a parameter is among its own.
class Causes {
public:
    Causes(const Options& options, const std::vector<Slot>& order)
        : m_options(options), m_sets(options.size()), m_conditional(options.parameters())
    {
        for (const Slot slot : order) {
            m_sets[slot] = of(options.expression(slot));
            if (slot < options.parameters()) {
                m_sets[slot].set(slot);
                m_conditional[slot] = options.expression(slot) != nullptr;
            }
        }
    }

    bool is_constant(Slot slot) const { return m_sets[slot].none(); }

    /// True if `expression` reads only parameters that are always active, so that it never meets None.
    bool is_unconditional(const Expression& expression) const
    {
        const std::vector<Slot> read = m_options.read_by(&expression);
        return std::all_of(read.begin(), read.end(),
                           [&](Slot slot) { return slot < m_options.parameters() && !m_conditional[slot]; });
    }

    std::vector<Slot> listed(const Expression& expression) const
    {
        const ParameterSet set = of(&expression);
        std::vector<Slot> slots;
        for (Slot slot = set.find_first(); slot != ParameterSet::npos; slot = set.find_next(slot)) {
            slots.push_back(slot);
        }
        return slots;
    }

    std::vector<Slot> variable_inputs(const Expression* expression) const
    {
        std::vector<Slot> slots = m_options.read_by(expression);
        std::erase_if(slots, [&](Slot slot) { return is_constant(slot); });
        return slots;
    }

private:
    ParameterSet of(const Expression* expression) const
    {
        ParameterSet set(m_options.parameters());
        for (const Slot read : m_options.read_by(expression)) {
            set |= m_sets[read];
        }
        return set;
    }

    const Options& m_options;
    std::vector<ParameterSet> m_sets;
    ParameterSet m_conditional;
};

/// A constraint that may meet None stays whole, because then all of it holds.
std::vector<Clause> split_into_clauses(const std::vector<Expression>& constraints, const Causes& causes)
{
    std::vector<Clause> clauses;
    for (std::size_t i = 0; i < constraints.size(); ++i) {
        const Expression& whole = constraints[i];
        for (const Expression& part : causes.is_unconditional(whole) ? whole.conjuncts() : std::vector{whole}) {
            clauses.push_back({part, i, causes.listed(part)});
        }
    }
    return clauses;
}

/// For each option, whether the validity of a configuration can depend on it. That of every parameter does.
std::vector<bool> find_deciding(const Options& options, const std::vector<Slot>& order,
                                const std::vector<Clause>& clauses)
{
    std::vector<bool> decides(options.size());
    const auto mark_read = [&](const Expression* expression) {
        for (const Slot slot : options.read_by(expression)) {
            decides[slot] = true;
        }
    };
    std::fill_n(decides.begin(), options.parameters(), true);
    for (const Clause& clause : clauses) {
        mark_read(&clause.test);
    }
    for (auto slot = order.rbegin(); slot != order.rend(); ++slot) {
        mark_read(decides[*slot] ? options.expression(*slot) : nullptr);
    }
    return decides;
}

std::vector<std::size_t> component_of_each(const Options& options, const Causes& causes,
                                           const std::vector<Clause>& clauses, const std::vector<bool>& decides)
{
    Ties ties(options.size());
    for (Slot slot = 0; slot < options.size(); ++slot) {
        for (const Slot read : causes.variable_inputs(decides[slot] ? options.expression(slot) : nullptr)) {
            boost::add_edge(slot, read, ties);
        }
    }
    for (const Clause& clause : clauses) {
        for (const Slot cause : clause.causes) {
            boost::add_edge(clause.causes.front(), cause, ties);
        }
    }
    std::vector<std::size_t> components(options.size());
    std::vector<boost::default_color_type> colours(options.size());
    boost::connected_components(ties, components.data(), boost::color_map(colours.data()));
    return components;
}

} // namespace

Grouping find_groups(const SpaceDefinition& definition)
{
    const Options options(definition);
    const std::vector<Slot> order = dependency_order(options, definition.constraints);
    const Causes causes(options, order);
    const std::vector<Clause> clauses = split_into_clauses(definition.constraints, causes);
    const std::vector<bool> decides = find_deciding(options, order, clauses);
    const std::vector<std::size_t> component = component_of_each(options, causes, clauses, decides);

    Grouping result;
    result.groups.resize(options.size());
    std::vector<std::size_t> position(options.size());
    for (const Slot slot : order) {
        if (causes.is_constant(slot) || !decides[slot]) {
            (causes.is_constant(slot) ? result.constants : result.results).push_back(slot);
            continue;
        }
        Group& group = result.groups[component[slot]];
        position[slot] = group.steps.size();
        group.steps.push_back({slot, {}});
        if (slot < options.parameters()) {
            group.parameters.push_back(slot);
        }
    }
    for (const Clause& clause : clauses) {
        const std::vector<Slot> read = causes.variable_inputs(&clause.test);
        const auto last =
            std::max_element(read.begin(), read.end(), [&](Slot a, Slot b) { return position[a] < position[b]; });
        (read.empty() ? result.constant_tests : result.groups[component[*last]].steps[position[*last]].clauses)
            .push_back(clause);
    }
    std::erase_if(result.groups, [](const Group& group) { return group.steps.empty(); });
    return result;
}

} // namespace lamarck::problems
