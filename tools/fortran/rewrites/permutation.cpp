#include "support/text.hpp"
#include "tools/fortran/rewrites/relayout.hpp"

#include <algorithm>
#include <numeric>

namespace lamarck::tools::fortran {

namespace {

/// That an array be stored in the order in which some nests go through it.
struct Wish {
    const Symbol* array = nullptr;
    Order order;
    /// References in deeper nests count for more.
    double votes = 0;
    /// The loops that walk along its first dimension today.
    std::set<Index> nests;
};

/// The dimensions by how deep the loop is that moves them. Nothing if the layout suits the loop, or is not to blame.
std::optional<Wish> wish_of(const Program& program, const ArrayAccess& walk, Index innermost)
{
    const Expr& reference = *walk.access.reference;
    if (!reference.is(Expr::Kind::element) || !reference.children[0].is(Expr::Kind::name) || reference.rank != 0) {
        return std::nullopt;
    }
    Wish wish{walk.access.symbol, {}, 1, {}};
    for (Index loop = innermost; loop != k_nowhere; loop = loop_around(program, loop)) {
        wish.votes *= 4;
        for (std::size_t dimension = 0; dimension < walk.subscripts.size() && program[loop].is(Statement::Kind::loop);
             ++dimension) {
            if (walk.subscripts[dimension].depends_on(*program[loop].parts[0].symbol) &&
                std::ranges::count(wish.order, dimension) == 0) {
                wish.order.push_back(dimension);
                if (dimension == 0 && loop != innermost) {
                    wish.nests.insert(loop);
                }
            }
        }
        if (wish.order.empty()) {
            return std::nullopt;
        }
    }
    for (std::size_t dimension = 0; dimension < walk.subscripts.size(); ++dimension) {
        if (std::ranges::count(wish.order, dimension) == 0) {
            wish.order.push_back(dimension);
        }
    }
    return wish.nests.empty() ? std::nullopt : std::optional(wish);
}

/// The strongest first.
std::vector<Wish> wishes_of(const Program& program, const ArrayAccesses& array_accesses,
                            const std::vector<Proposal>& interchanges)
{
    std::set<Index> repaired;
    for (const Proposal& interchange : interchanges) {
        repaired.insert(interchange.illegal ? k_nowhere : interchange.loop);
    }
    std::vector<Wish> wishes;
    std::map<std::pair<const Symbol*, Order>, std::size_t> positions;
    for (Index loop = 0; loop < program.statements.size(); ++loop) {
        if (!program[loop].is(Statement::Kind::loop) || repaired.contains(loop) || !is_innermost(program, loop)) {
            continue;
        }
        for (const ArrayAccess& walk : array_accesses.in(loop)) {
            if (auto wish = wish_of(program, walk, loop)) {
                const auto [position, is_new] = positions.try_emplace({wish->array, wish->order}, wishes.size());
                Wish& total = is_new ? wishes.emplace_back(Wish{wish->array, wish->order}) : wishes[position->second];
                total.votes += wish->votes;
                total.nests.merge(wish->nests);
            }
        }
    }
    std::ranges::stable_sort(wishes, std::greater<>(), &Wish::votes);
    return wishes;
}

/// Arrays that get one order under one switch.
struct Family {
    Order order;
    std::vector<const Symbol*> arrays;
    std::set<Index> nests;
    std::vector<Edit> edits;
    std::optional<IllegalRewrite> illegal;
};

Family family_of(SideEffects& side_effects, const Wish& wish, bool has_main)
{
    const Program& program = side_effects.program();
    Family family{wish.order, {}, wish.nests, {}, {}};
    Relayout relayout(side_effects, wish.order);
    try {
        relayout.start_from(*wish.array);
        declaration_edits(program, relayout.arrays(), wish.order);
        for (const Symbol* array : relayout.arrays()) {
            if (!has_main && (array->scope->routine == nullptr || array->is_dummy)) {
                throw IllegalRewrite{array->declaration,
                                     "the sources have no main program, so other code may use '" + array->name + "'"};
            }
        }
        family.edits = relayout.edits();
    } catch (const IllegalRewrite& illegal) {
        family.illegal = illegal;
    }
    family.arrays = relayout.arrays();
    return family;
}

/// Arrays that one nest wants in one order gain little unless they all change.
void join(Family family, std::vector<Family>& families, std::map<std::pair<Index, Order>, std::size_t>& by_nest)
{
    std::size_t position = families.size();
    for (const Index nest : family.illegal ? std::set<Index>() : family.nests) {
        const auto known = by_nest.find({nest, family.order});
        position = known != by_nest.end() ? std::min(position, known->second) : position;
    }
    for (const Index nest : family.illegal ? std::set<Index>() : family.nests) {
        by_nest.emplace(std::pair(nest, family.order), position);
    }
    if (position == families.size()) {
        families.push_back(std::move(family));
        return;
    }
    Family& whole = families[position];
    whole.arrays.insert(whole.arrays.end(), family.arrays.begin(), family.arrays.end());
    whole.edits.insert(whole.edits.end(), family.edits.begin(), family.edits.end());
    whole.nests.merge(family.nests);
}

Proposal proposal_of(const Program& program, Family family)
{
    Proposal proposal{
        .rewrite = {.kind = RewriteKind::permutation}, .edits = std::move(family.edits), .illegal = family.illegal};
    std::vector<std::string> names;
    for (const Symbol* array : family.arrays) {
        if (std::ranges::count(names, array->name) == 0) {
            names.push_back(array->name);
        }
        proposal.layouts[array] = family.order;
    }
    std::vector<std::string> dimensions;
    dimensions.reserve(family.order.size());
    for (const std::size_t dimension : family.order) {
        dimensions.push_back(std::to_string(dimension + 1));
    }
    const Scope* routine = family.arrays[0]->scope->routine;
    const bool is_local = routine != nullptr && routine->kind != Scope::Kind::main;
    proposal.rewrite.name = "permute_" + (is_local ? routine->name + "_" : "") + names[0];
    proposal.rewrite.summary =
        "store " + support::join(names, ", ") + " with the dimensions in the order " + support::join(dimensions, ", ");
    for (const Index nest : family.nests) {
        proposal.rewrite.places.push_back(program.place(nest, program[nest].end));
    }
    if (!proposal.illegal) {
        const std::vector<Edit> declarations = declaration_edits(program, family.arrays, family.order);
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
    const std::vector<Wish> wishes = wishes_of(program, array_accesses, interchanges);
    std::multimap<const Symbol*, const Wish*> by_array;
    for (const Wish& wish : wishes) {
        by_array.emplace(wish.array, &wish);
    }
    std::vector<Family> families;
    std::map<std::pair<Index, Order>, std::size_t> by_nest;
    std::set<const Symbol*> settled;
    std::set<const Symbol*> changed;
    for (const Wish& wish : wishes) {
        if (settled.contains(wish.array)) {
            continue;
        }
        Family family = family_of(side_effects, wish, has_main);
        for (const Symbol* array : family.arrays) {
            settled.insert(array);
            if (!family.illegal && changed.contains(array)) {
                family.illegal =
                    IllegalRewrite{array->declaration, "another permutation already reorders '" + array->name + "'"};
            }
            for (auto [other, last] = by_array.equal_range(array); other != last; ++other) {
                if (other->second->order == wish.order) {
                    family.nests.insert(other->second->nests.begin(), other->second->nests.end());
                }
            }
        }
        changed.insert(family.illegal ? family.arrays.end() : family.arrays.begin(), family.arrays.end());
        join(std::move(family), families, by_nest);
    }
    std::vector<Proposal> proposals;
    proposals.reserve(families.size());
    for (Family& family : families) {
        proposals.push_back(proposal_of(program, std::move(family)));
    }
    return proposals;
}

} // namespace lamarck::tools::fortran
