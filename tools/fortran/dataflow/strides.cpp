#include "tools/fortran/dataflow/strides.hpp"

#include "tools/fortran/dataflow/aliasing.hpp"

#include <algorithm>
#include <cstdlib>

namespace lamarck::tools::fortran {

namespace {

/// Up to this many elements apart, successive references still share a cache line.
constexpr long long k_near_stride = 4;

void bind(const Program& program, Index index, Bindings& bindings)
{
    const Statement& statement = program[index];
    if (statement.is(Statement::Kind::loop)) {
        bindings.erase(statement.parts[0].symbol);
    }
    if (!statement.is(Statement::Kind::assignment)) {
        return;
    }
    const Expr& target = statement.parts[0];
    if (!target.is(Expr::Kind::name) || target.rank != 0 || target.type != Type::integer) {
        return;
    }
    const Statement& loop = program[loop_around(program, index)];
    const auto own = polynomial_of(statement.parts[1]).slope(*target.symbol);
    if (own && own->constant() == 1 && loop.is(Statement::Kind::loop) && !bindings.contains(target.symbol)) {
        // A counter moves with its loop.
        bindings[target.symbol] = polynomial_of(loop.parts[0]);
    } else if (&program[statement.parent] == &loop || !bindings.contains(target.symbol)) {
        bindings[target.symbol] = polynomial_of(statement.parts[1], bindings);
    }
}

} // namespace

Stride stride_of(const ArrayAccess& array_access, const Statement& loop, const Layouts& layouts)
{
    const Symbol& variable = *loop.parts[0].symbol;
    const auto layout = layouts.find(array_access.access.symbol);
    Stride stride;
    for (std::size_t position = 0; position < array_access.subscripts.size(); ++position) {
        const Polynomial& subscript =
            array_access.subscripts[layout != layouts.end() ? layout->second[position] : position];
        if (!subscript.depends_on(variable)) {
            continue;
        }
        const auto slope = subscript.slope(variable);
        const long long step =
            slope ? std::abs(slope->constant().value_or(0) * step_of(loop).constant().value_or(1)) : 1;
        const Stride::Kind kind = position == 0 && step == 1 ? Stride::Kind::unit : Stride::Kind::regular;
        stride.kind = std::max(stride.kind, slope ? kind : Stride::Kind::irregular);
        stride.distance = position > 0 || (step > 0 && step <= k_near_stride) ? position : 1;
    }
    return stride;
}

ArrayAccesses::ArrayAccesses(SideEffects& side_effects) : m_program(side_effects.program())
{
    for (Index loop = 0; loop < m_program.statements.size(); ++loop) {
        if (m_program[loop].is_loop()) {
            Bindings bindings;
            for (Index index = loop + 1; index < m_program[loop].end; ++index) {
                add(side_effects, index, bindings);
            }
            loop = m_program[loop].end;
        }
    }
}

void ArrayAccesses::add(SideEffects& side_effects, Index index, Bindings& bindings)
{
    const auto is_range = [](const Expr* subscript) {
        return subscript == nullptr || subscript->is(Expr::Kind::range);
    };
    for (const Access& access : side_effects.of(index).accesses) {
        const auto subscripts =
            access.reference != nullptr ? subscripts_of(*access.reference) : std::vector<const Expr*>();
        if (subscripts.empty() || is_range(subscripts[0])) {
            continue;
        }
        ArrayAccess& array_access = m_array_accesses.emplace_back(ArrayAccess{access});
        array_access.subscripts.reserve(subscripts.size());
        for (const Expr* subscript : subscripts) {
            array_access.subscripts.push_back(is_range(subscript) ? 0 : polynomial_of(*subscript, bindings));
        }
    }
    bind(m_program, index, bindings);
}

std::span<const ArrayAccess> ArrayAccesses::in(Index loop) const
{
    const auto from = [this](Index index) {
        return std::ranges::partition_point(
            m_array_accesses, [&](const ArrayAccess& array_access) { return array_access.access.statement < index; });
    };
    return {from(loop + 1), from(m_program[loop].end)};
}

Index loop_around(const Program& program, Index statement)
{
    Index outer = program[statement].parent;
    while (outer != k_nowhere && !program[outer].is_loop()) {
        outer = program[outer].parent;
    }
    return outer;
}

bool is_innermost(const Program& program, Index loop)
{
    for (Index index = loop + 1; index < program[loop].end; ++index) {
        if (program[index].is_loop()) {
            return false;
        }
    }
    return true;
}

} // namespace lamarck::tools::fortran
