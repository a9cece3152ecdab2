#include "support/text.hpp"
#include "tools/fortran/rewrites/relayout.hpp"

#include <algorithm>

namespace lamarck::tools::fortran {

namespace {

/// An order of an array's dimensions that would suit some loop nests.
struct LayoutPreference {
    const Symbol* array = nullptr;
    Order order;
    /// References in deeper nests count for more.
    double weight = 0;
    /// The outer loops that now move along its first dimension.
    std::set<Index> nests;
};

/// Orders the dimensions by the depth of the loops that move them, the innermost first. Nothing if the layout suits the
/// loop, or is not the cause of its strides.
std::optional<LayoutPreference> preference_of(const Program& program, const ArrayAccess& array_access, Index innermost)
{
    const Expr& reference = *array_access.access.reference;
    if (!reference.is(Expr::Kind::element) || !reference.children[0].is(Expr::Kind::name) || reference.rank != 0) {
        return std::nullopt;
    }
    LayoutPreference preference{array_access.access.symbol, {}, 1, {}};
    for (Index loop = innermost; loop != k_nowhere; loop = loop_around(program, loop)) {
        preference.weight *= 4;
        for (std::size_t dimension = 0;
             dimension < array_access.subscripts.size() && program[loop].is(Statement::Kind::loop); ++dimension) {
            if (array_access.subscripts[dimension].depends_on(*program[loop].parts[0].symbol) &&
                std::ranges::count(preference.order, dimension) == 0) {
                preference.order.push_back(dimension);
                if (dimension == 0 && loop != innermost) {
                    preference.nests.insert(loop);
                }
            }
        }
        if (preference.order.empty()) {
            return std::nullopt;
        }
    }
    for (std::size_t dimension = 0; dimension < array_access.subscripts.size(); ++dimension) {
        if (std::ranges::count(preference.order, dimension) == 0) {
            preference.order.push_back(dimension);
        }
    }
    return preference.nests.empty() ? std::nullopt : std::optional(preference);
}

/// The strongest first.
std::vector<LayoutPreference> preferences_of(const Program& program, const ArrayAccesses& array_accesses,
                                             const std::vector<Proposal>& interchanges)
{
    std::set<Index> repaired;
    for (const Proposal& interchange : interchanges) {
        repaired.insert(interchange.illegal ? k_nowhere : interchange.loop);
    }
    std::vector<LayoutPreference> preferences;
    std::map<std::pair<const Symbol*, Order>, std::size_t> positions;
    for (Index loop = 0; loop < program.statements.size(); ++loop) {
        if (!program[loop].is(Statement::Kind::loop) || repaired.contains(loop) || !is_innermost(program, loop)) {
            continue;
        }
        for (const ArrayAccess& array_access : array_accesses.in(loop)) {
            if (auto preference = preference_of(program, array_access, loop)) {
                const auto [position, is_new] =
                    positions.try_emplace({preference->array, preference->order}, preferences.size());
                LayoutPreference& total =
                    is_new ? preferences.emplace_back(LayoutPreference{preference->array, preference->order})
                           : preferences[position->second];
                total.weight += preference->weight;
                total.nests.merge(preference->nests);
            }
        }
    }
    std::ranges::stable_sort(preferences, std::greater<>(), &LayoutPreference::weight);
    return preferences;
}

/// Arrays that one rewrite gives the same order.
struct ArrayGroup {
    Order order;
    std::vector<const Symbol*> arrays;
    std::set<Index> nests;
    std::vector<Edit> edits;
    std::optional<IllegalRewrite> illegal;
};

ArrayGroup group_of(SideEffects& side_effects, const LayoutPreference& preference, bool has_main)
{
    const Program& program = side_effects.program();
    ArrayGroup group{preference.order, {}, preference.nests, {}, {}};
    Relayout relayout(side_effects, preference.order);
    try {
        relayout.start_from(*preference.array);
        declaration_edits(program, relayout.arrays(), preference.order);
        for (const Symbol* array : relayout.arrays()) {
            if (!has_main && (array->scope->routine == nullptr || array->is_dummy)) {
                throw IllegalRewrite{array->declaration,
                                     "the sources have no main program, so other code may use '" + array->name + "'"};
            }
        }
        group.edits = relayout.edits();
    } catch (const IllegalRewrite& illegal) {
        group.illegal = illegal;
    }
    group.arrays = relayout.arrays();
    return group;
}

/// Merges groups that one nest prefers in one order, since they gain little unless they all change.
void join(ArrayGroup group, std::vector<ArrayGroup>& groups, std::map<std::pair<Index, Order>, std::size_t>& by_nest)
{
    std::size_t position = groups.size();
    for (const Index nest : group.illegal ? std::set<Index>() : group.nests) {
        const auto known = by_nest.find({nest, group.order});
        position = known != by_nest.end() ? std::min(position, known->second) : position;
    }
    for (const Index nest : group.illegal ? std::set<Index>() : group.nests) {
        by_nest.emplace(std::pair(nest, group.order), position);
    }
    if (position == groups.size()) {
        groups.push_back(std::move(group));
        return;
    }
    ArrayGroup& whole = groups[position];
    whole.arrays.insert(whole.arrays.end(), group.arrays.begin(), group.arrays.end());
    whole.edits.insert(whole.edits.end(), group.edits.begin(), group.edits.end());
    whole.nests.merge(group.nests);
}

Proposal proposal_of(const Program& program, ArrayGroup group)
{
    Proposal proposal{
        .rewrite = {.kind = RewriteKind::permutation}, .edits = std::move(group.edits), .illegal = group.illegal};
    std::vector<std::string> names;
    for (const Symbol* array : group.arrays) {
        if (std::ranges::count(names, array->name) == 0) {
            names.push_back(array->name);
        }
        proposal.layouts[array] = group.order;
    }
    std::vector<std::string> dimensions;
    dimensions.reserve(group.order.size());
    for (const std::size_t dimension : group.order) {
        dimensions.push_back(std::to_string(dimension + 1));
    }
    const Scope* routine = group.arrays[0]->scope->routine;
    const bool is_local = routine != nullptr && routine->kind != Scope::Kind::main;
    proposal.rewrite.name = "permute_" + (is_local ? routine->name + "_" : "") + names[0];
    proposal.rewrite.summary =
        "store " + support::join(names, ", ") + " with the dimensions in the order " + support::join(dimensions, ", ");
    for (const Index nest : group.nests) {
        proposal.rewrite.places.push_back(program.place(nest, program[nest].end));
    }
    if (!proposal.illegal) {
        const std::vector<Edit> declarations = declaration_edits(program, group.arrays, group.order);
        proposal.edits.insert(proposal.edits.end(), declarations.begin(), declarations.end());
    }
    return proposal;
}

} // namespace

std::vector<Proposal> propose_permutations(SideEffects& side_effects, const ArrayAccesses& array_accesses,
                                           const std::vector<Proposal>& interchanges)
{
    const Program& program = side_effects.program();
    const bool has_main = std::ranges::count(program.scopes, Scope::Kind::main, &Scope::kind) > 0;
    const std::vector<LayoutPreference> preferences = preferences_of(program, array_accesses, interchanges);
    std::multimap<const Symbol*, const LayoutPreference*> by_array;
    for (const LayoutPreference& preference : preferences) {
        by_array.emplace(preference.array, &preference);
    }
    std::vector<ArrayGroup> groups;
    std::map<std::pair<Index, Order>, std::size_t> by_nest;
    std::set<const Symbol*> settled;
    std::set<const Symbol*> changed;
    for (const LayoutPreference& preference : preferences) {
        if (settled.contains(preference.array)) {
            continue;
        }
        ArrayGroup group = group_of(side_effects, preference, has_main);
        for (const Symbol* array : group.arrays) {
            settled.insert(array);
            if (!group.illegal && changed.contains(array)) {
                group.illegal =
                    IllegalRewrite{array->declaration, "another permutation already reorders '" + array->name + "'"};
            }
            for (auto [other, last] = by_array.equal_range(array); other != last; ++other) {
                if (other->second->order == preference.order) {
                    group.nests.insert(other->second->nests.begin(), other->second->nests.end());
                }
            }
        }
        changed.insert(group.illegal ? group.arrays.end() : group.arrays.begin(), group.arrays.end());
        join(std::move(group), groups, by_nest);
    }
    std::vector<Proposal> proposals;
    proposals.reserve(groups.size());
    for (ArrayGroup& group : groups) {
        proposals.push_back(proposal_of(program, std::move(group)));
    }
    return proposals;
}

} // namespace lamarck::tools::fortran
