#include "tools/fortran/dataflow/sections.hpp"

#include "tools/fortran/symbols/intrinsics.hpp"
#include "tools/fortran/symbols/polynomial.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace lamarck::tools::fortran {

namespace {

bool is_open(const Expr& bound)
{
    return bound.is(Expr::Kind::range) && bound.children[1].is(Expr::Kind::absent);
}

/// `matmul` sums in another order if there are gaps. MPI goes on in memory from an element, and so may unread code.
bool may_show_strides(const Expr& call, const Symbol& array)
{
    if (call.symbol->role == Symbol::Role::intrinsic) {
        bool has_array = false;
        walk(call, [&](const Expr& part) { has_array = has_array || part.symbol == &array; });
        return has_array && call.text == "matmul";
    }
    return call.symbol->definition == nullptr && std::ranges::any_of(call.arguments(), [&](const Expr& argument) {
               return argument.value().symbol == &array && (argument.rank == 0 || !calls_mpi(call));
           });
}

/// The dummies to which an expression, if it is a call, hands `array` or a part of it.
std::vector<const Symbol*> dummies_given(const Expr& call, const Symbol& array)
{
    const Scope* routine = call.is(Expr::Kind::call) ? call.symbol->definition : nullptr;
    std::vector<const Symbol*> dummies;
    for (std::size_t position = 0; routine != nullptr && position < routine->dummies.size(); ++position) {
        if (const Expr* actual = actual_for(call, *routine, position); actual != nullptr && actual->symbol == &array) {
            dummies.push_back(routine->dummies[position]);
        }
    }
    return dummies;
}

/// True if the program leaves buffers with MPI beyond a call, which the copy of a section would not survive.
bool holds_buffers(const Program& program)
{
    return std::ranges::any_of(program.foreign, [](const auto& entry) {
        const Symbol& symbol = entry.second;
        const auto has = [&](std::string_view part) { return symbol.name.find(part) != std::string::npos; };
        return !symbol.mentions.empty() && symbol.name.starts_with("mpi_") &&
               (has("wait") || has("test") || has("win_"));
    });
}

/// True for `a(:, j)` and `a(i, j + 1)`.
bool are_disjoint(const Expr& one, const Expr& other)
{
    const auto may_meet = [](const Expr& left, const Expr& right) {
        return (polynomial_of(left) - polynomial_of(right)).constant().value_or(0) == 0;
    };
    return one.is(Expr::Kind::element) && other.is(Expr::Kind::element) &&
           one.children.size() == other.children.size() &&
           !std::ranges::equal(one.arguments(), other.arguments(), may_meet);
}

} // namespace

bool depends_on_strides(const Program& program, const Symbol& dummy)
{
    std::set<const Symbol*> seen{&dummy};
    bool depends = false;
    for (std::vector<const Symbol*> todo{&dummy}; !todo.empty() && !depends;) {
        const Symbol& array = *todo.back();
        todo.pop_back();
        if (array.bounds != nullptr && (array.is_contiguous || !is_open(array.bounds->children[0]))) {
            // It gets a copy. For `intent(out)` that starts empty, yet all of it is copied back.
            depends = array.is_output;
            continue;
        }
        const auto check = [&](const Expr& call) {
            depends = depends || (call.is(Expr::Kind::call) && may_show_strides(call, array));
            for (const Symbol* next : dummies_given(call, array)) {
                depends = depends || next->escape || (array.rank == 0 && next->rank > 0);
                if (seen.insert(next).second) {
                    todo.push_back(next);
                }
            }
        };
        for (const Index index : array.mentions) {
            std::ranges::for_each(program[index].parts, [&](const Expr& part) { walk(part, check); });
        }
    }
    return depends;
}

bool survives_copying(SideEffects& side_effects, const Symbol& array, const Call& call)
{
    const Program& program = side_effects.program();
    Effects effects = side_effects.of(call.statement, *call.expr);
    if (effects.obstacle && holds_buffers(program)) {
        return false;
    }
    std::erase_if(effects.accesses, [&](const Access& access) { return access.symbol != &array; });
    // Unknown effects may reach the array itself, and each thread would write back a copy of its own.
    const bool is_hidden = !is_static(array) && array.scope->body_end == array.scope->last;
    const bool may_write = (is_hidden || !effects.obstacle) && !program.has_threads;
    return std::ranges::all_of(effects.accesses, [&](const Access& write) {
        const auto is_unaffected = [&](const Access& other) {
            return write.reference != nullptr && other.reference != nullptr &&
                   (write.reference == other.reference || are_disjoint(*write.reference, *other.reference));
        };
        return !write.is_write || (may_write && std::ranges::all_of(effects.accesses, is_unaffected));
    });
}

} // namespace lamarck::tools::fortran
