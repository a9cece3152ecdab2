#include "tools/fortran/dataflow/aliasing.hpp"

#include "tools/fortran/dataflow/flow.hpp"
#include "tools/fortran/symbols/intrinsics.hpp"
#include "tools/fortran/symbols/typing.hpp"

#include <algorithm>
#include <set>
#include <tuple>

namespace lamarck::tools::fortran {

namespace {

/// A variable, or some of its components.
struct Storage {
    const Symbol* symbol = nullptr;
    std::string path;
    bool passes_pointer = false;

    bool operator<(const Storage& other) const
    {
        return std::tie(symbol, path, passes_pointer) < std::tie(other.symbol, other.path, other.passes_pointer);
    }
};

bool overlap(const std::string& path, const std::string& other)
{
    return path.starts_with(other) || other.starts_with(path);
}

Storage storage_of(const Symbol& symbol, const Expr* reference, bool is_pointed_at)
{
    Storage storage = symbol.selected != nullptr
                          ? storage_of(*root_of(*symbol.selected)->symbol, symbol.selected, is_pointed_at)
                          : Storage{&symbol, "%", is_pointed_at};
    storage.path += component_path(reference).substr(1);
    return storage;
}

/// True for `a(i)%p`, where the pointers in two elements may point at the same.
bool has_many_pointers(const Expr& part)
{
    const bool is_pointer = part.is(Expr::Kind::component) && part.symbol->is_pointer;
    return !part.children.empty() &&
           ((is_pointer && !subscripts_of(part.children[0]).empty()) || has_many_pointers(part.children[0]));
}

class AliasSearch {
public:
    explicit AliasSearch(const Program& program) : m_program(program) {}

    /// How the two may share memory, if they can. Their symbols or components must differ.
    std::optional<std::string> between(const Storage& one, const Storage& other)
    {
        const Symbol& left = *one.symbol;
        const Symbol& right = *other.symbol;
        if ((one.passes_pointer && (other.passes_pointer || right.is_target)) ||
            (other.passes_pointer && left.is_target)) {
            return "through a pointer";
        }
        if (&left == &right) {
            return std::nullopt;
        }
        if (left.is_target && right.is_target && (left.is_dummy || right.is_dummy)) {
            return "as targets";
        }
        if ((left.is_equivalenced && (right.is_equivalenced || right.is_common)) ||
            (right.is_equivalenced && left.is_common)) {
            return "by equivalence";
        }
        if (left.is_common && right.is_common && left.scope != right.scope) {
            return "through a common block";
        }
        if (!(left.is_dummy || right.is_dummy) || !m_seen.emplace(one, other).second) {
            return std::nullopt;
        }
        if (m_seen.size() > k_most_pairs) {
            return "through arguments";
        }
        const auto found = through_calls(one, other);
        return found ? found : through_calls(other, one);
    }

private:
    static constexpr std::size_t k_most_pairs = 500;

    static std::optional<Storage> passed_as(const Storage& storage, const Call& call, const Scope& routine)
    {
        const auto dummy = std::ranges::find(routine.dummies, storage.symbol);
        if (dummy == routine.dummies.end()) {
            const bool is_own = !is_static(*storage.symbol) && storage.symbol->scope->routine == &routine;
            return is_own ? std::nullopt : std::optional(storage);
        }
        const Expr* actual = actual_for(*call.expr, routine, dummy - routine.dummies.begin());
        const Expr* root = actual != nullptr ? root_of(*actual) : nullptr;
        if (root == nullptr || root->symbol->role == Symbol::Role::constant) {
            return std::nullopt;
        }
        return storage_of(*root->symbol, actual, storage.passes_pointer || passes_pointer(*actual));
    }

    std::optional<std::string> through_calls(const Storage& dummy, const Storage& other)
    {
        if (!dummy.symbol->is_dummy) {
            return std::nullopt;
        }
        const Scope& routine = *dummy.symbol->scope;
        for (const Call& call : routine.calls) {
            const auto one = passed_as(dummy, call, routine);
            const auto two = passed_as(other, call, routine);
            if (!one || !two) {
                continue;
            }
            const bool overlaps = one->symbol == two->symbol && overlap(one->path, two->path);
            if (overlaps || between(*one, *two)) {
                return through(call.statement);
            }
        }
        const bool may_be_meant = routine.escape && m_program.ambiguous_call != k_nowhere && other.symbol->is_dummy &&
                                  dummy.symbol->rank > 0 && other.symbol->rank > 0;
        return may_be_meant ? std::optional(through(m_program.ambiguous_call)) : std::nullopt;
    }

    std::string through(Index call) const
    {
        const Place place = m_program.place(call, call);
        return "through the call at " + place.file + ":" + std::to_string(place.first_line);
    }

    const Program& m_program;
    std::set<std::pair<Storage, Storage>> m_seen;
};

/// True if `callee` may run while `routine` does.
bool may_run_within(const Program& program, const Scope& callee, const Scope& routine)
{
    std::set<const Scope*> seen{&callee};
    for (std::vector<const Scope*> todo{&callee}; !todo.empty();) {
        const Scope& scope = *todo.back();
        todo.pop_back();
        if (&scope == &routine || (scope.escape && scope.kind != Scope::Kind::main)) {
            return true;
        }
        for (const Call& call : scope.calls) {
            const Scope* caller = program[call.statement].scope->routine;
            if (caller != nullptr && seen.insert(caller).second) {
                todo.push_back(caller);
            }
        }
    }
    return false;
}

/// True if `variable` keeps the value that it has where `array` gets its bounds: at an `allocate`, or on entry.
bool is_invariant(SideEffects& side_effects, const Symbol& variable, const Symbol& array, Index origin)
{
    const Program& program = side_effects.program();
    const Scope* routine = program[origin].scope->routine;
    if (variable.role != Symbol::Role::variable || variable.escape || variable.uncertainty || variable.is_target ||
        variable.is_pointer || routine == nullptr) {
        return variable.role == Symbol::Role::constant || variable.role == Symbol::Role::intrinsic;
    }
    const std::vector<Index> writers = side_effects.writers_of(variable);
    if (program[origin].is(Statement::Kind::declaration)) {
        return std::ranges::none_of(writers, [&](Index writer) {
            const Scope* writing = program[writer].scope->routine;
            return writing != nullptr && may_run_within(program, *writing, *routine);
        });
    }
    const bool is_local = !is_static(array) && array.scope->routine == routine;
    if (writers.empty() && (is_local || !variable.is_dummy)) {
        return true;
    }
    // The `allocate` must follow each change, and a dummy changes with each call.
    for (Index index = routine->body; index < routine->body_end; ++index) {
        if (may_jump(program[index]) || (index < origin && program[index].is(Statement::Kind::leave))) {
            return false;
        }
    }
    // If the array of an earlier call is still there after the change, it has the old bounds.
    const Index change = variable.is_dummy || writers.empty() ? routine->body : writers.front();
    const auto frees_late = [&](Index index) {
        const Scope* freeing = program[index].scope->routine;
        return program[index].keyword == "deallocate" &&
               (freeing == routine ? index >= change && index < origin : may_run_within(program, *freeing, *routine));
    };
    return program[origin].parent == k_nowhere &&
           (is_local || routine->kind == Scope::Kind::main || std::ranges::none_of(array.mentions, frees_late)) &&
           (writers.empty() || (writers.front() >= routine->body && writers.back() < origin));
}

/// The one `allocate` of an array, if nothing else can give it bounds.
std::optional<Call> only_allocation(const Program& program, const Symbol& array)
{
    std::vector<Call> found;
    bool is_moved = array.is_dummy || array.escape;
    const auto is_it = [&](const Expr& expr) {
        return expr.value().is(Expr::Kind::name) && expr.value().symbol == &array;
    };
    const auto check_call = [&](const Expr& expr) {
        if (expr.is(Expr::Kind::call) && expr.symbol->role != Symbol::Role::intrinsic && !calls_mpi(expr) &&
            std::ranges::any_of(expr.arguments(), is_it)) {
            const Scope* body = expr.symbol->definition;
            is_moved = is_moved || body == nullptr || std::ranges::any_of(body->dummies, &Symbol::is_allocatable);
        }
    };
    for (const Index index : array.mentions) {
        const Statement& statement = program[index];
        is_moved = is_moved || (statement.is(Statement::Kind::assignment) && is_it(statement.parts[0]) &&
                                statement.parts[1].rank != 0);
        for (const Expr& part : statement.parts) {
            walk(part, check_call);
            if (statement.keyword == "allocate" && part.symbol == &array) {
                found.push_back({index, &part});
            }
        }
    }
    return !is_moved && found.size() == 1 && found[0].expr->is(Expr::Kind::element) ? std::optional(found[0])
                                                                                    : std::nullopt;
}

} // namespace

std::optional<std::string> why_aliased(const Program& program, const Access& one, const Access& other)
{
    const Storage left = storage_of(*one.symbol, one.reference, one.passes_pointer);
    const Storage right = storage_of(*other.symbol, other.reference, other.passes_pointer);
    if (one.symbol == other.symbol && component_path(one.reference) == component_path(other.reference)) {
        const bool has_many = one.reference != nullptr && has_many_pointers(*one.reference);
        return has_many ? std::optional<std::string>("through a pointer") : std::nullopt;
    }
    if (one.symbol != other.symbol && left.symbol == right.symbol && overlap(left.path, right.path)) {
        return "through 'associate'";
    }
    return AliasSearch(program).between(left, right);
}

std::string component_path(const Expr* reference)
{
    if (reference == nullptr || reference->children.empty()) {
        return "%";
    }
    const std::string outer = component_path(reference->children.data());
    return reference->is(Expr::Kind::component) ? outer + reference->text + "%" : outer;
}

bool share_a_name(const Access& one, const Access& other)
{
    return one.symbol == other.symbol && overlap(component_path(one.reference), component_path(other.reference));
}

std::vector<const Expr*> subscripts_of(const Expr& reference)
{
    std::vector<const Expr*> subscripts;
    bool has_own = false;
    for (const Expr* part = &reference; part != nullptr;
         part = part->children.empty() ? nullptr : part->children.data()) {
        if (part->is(Expr::Kind::element)) {
            std::ranges::for_each(part->arguments(), [&](const Expr& subscript) { subscripts.push_back(&subscript); });
        } else if (!has_own && !part->is(Expr::Kind::substring) && part->symbol != nullptr) {
            subscripts.resize(subscripts.size() + std::max(part->symbol->rank, 0));
        }
        has_own = part->is(Expr::Kind::element);
    }
    return subscripts;
}

std::optional<std::vector<Extent>> extents_in(std::span<const Expr> bounds, const Bindings& bindings)
{
    std::vector<Extent> extents;
    for (const Expr& bound : bounds) {
        const bool is_range = bound.is(Expr::Kind::range);
        const Expr& last = is_range ? bound.children[1] : bound;
        if (last.is(Expr::Kind::absent) || last.is(Expr::Kind::star)) {
            return std::nullopt;
        }
        const Polynomial first = is_range ? polynomial_of(bound.children[0], bindings) : 1;
        extents.push_back({first, polynomial_of(last, bindings) - first + 1});
    }
    return extents;
}

std::optional<std::vector<Extent>> extents_of(SideEffects& side_effects, const Symbol& array)
{
    if (array.bounds == nullptr || array.uncertainty) {
        return std::nullopt;
    }
    const auto allocation = array.is_allocatable ? only_allocation(side_effects.program(), array) : std::nullopt;
    const std::span<const Expr> bounds = allocation ? allocation->expr->arguments() : std::span(array.bounds->children);
    bool is_known = true;
    for (const Expr& bound : bounds) {
        walk(bound, [&](const Expr& part) {
            const Index origin = allocation ? allocation->statement : array.declaration;
            is_known =
                is_known && (!part.is(Expr::Kind::name) || is_invariant(side_effects, *part.symbol, array, origin));
        });
    }
    return is_known ? extents_in(bounds) : std::nullopt;
}

std::optional<std::vector<Polynomial>> shape_of(SideEffects& side_effects, const Expr& array)
{
    const bool is_section = array.is(Expr::Kind::element) && array.children[0].is(Expr::Kind::name);
    if (!is_section && !array.is(Expr::Kind::name)) {
        return std::nullopt;
    }
    const auto extents = extents_of(side_effects, *array.symbol);
    const Expr colon{.kind = Expr::Kind::range, .children = std::vector<Expr>(3)};
    std::vector<Polynomial> shape;
    for (std::size_t at = 0; at < static_cast<std::size_t>(array.symbol->rank); ++at) {
        const Expr& subscript = is_section && at < array.arguments().size() ? array.arguments()[at] : colon;
        const auto is_given = [&](std::size_t part) { return !subscript.children[part].is(Expr::Kind::absent); };
        if (subscript.rank != 0 ||
            (subscript.is(Expr::Kind::range) && (is_given(2) || (!extents && !(is_given(0) && is_given(1)))))) {
            return std::nullopt;
        }
        if (subscript.is(Expr::Kind::range)) {
            const Polynomial first = is_given(0) ? polynomial_of(subscript.children[0]) : (*extents)[at].first;
            const Polynomial end =
                is_given(1) ? polynomial_of(subscript.children[1]) + 1 : (*extents)[at].first + (*extents)[at].count;
            shape.push_back(end - first);
        }
    }
    return shape;
}

} // namespace lamarck::tools::fortran
