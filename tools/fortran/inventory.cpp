#include "tools/fortran/inventory.hpp"

#include "tools/fortran/output/merging.hpp"
#include "tools/fortran/symbols/intrinsics.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace lamarck::tools::fortran {

namespace {

void add_facts(Facts& total, const Facts& part)
{
    for (const auto count : {&Facts::divisions, &Facts::unit_stride, &Facts::regular_stride, &Facts::irregular_stride,
                             &Facts::blocking_calls, &Facts::mpi_calls, &Facts::writes, &Facts::write_items}) {
        total.*count += part.*count;
    }
}

class InventoryBuilder {
public:
    InventoryBuilder(SideEffects& side_effects, const ArrayAccesses& array_accesses)
        : m_side_effects(side_effects), m_program(side_effects.program()), m_array_accesses(array_accesses)
    {
    }

    Inventory run()
    {
        for (const Scope& scope : m_program.scopes) {
            if (scope.routine == &scope && !scope.is_interface_body()) {
                add_routine(scope);
            }
        }
        return std::move(m_inventory);
    }

private:
    void add_routine(const Scope& scope)
    {
        const Scope* unit = &scope;
        while (unit->host != nullptr) {
            unit = unit->host;
        }
        const std::string module = unit->kind == Scope::Kind::module ? unit->name : "";
        m_inventory.routines.push_back({m_program.place(scope.first, scope.last), scope.name, module, {}});
        for (Index index = scope.body; index < scope.body_end; ++index) {
            const Index around = loop_around(m_program, index);
            std::optional<std::size_t> loop =
                around != k_nowhere && m_positions.contains(around) ? std::optional(m_positions[around]) : std::nullopt;
            Facts facts = facts_of(index, around);
            if (m_program[index].is_loop()) {
                loop = add_loop(index, loop, facts);
            }
            add_facts(m_inventory.routines.back().facts, facts);
            for (; loop; loop = m_inventory.loops[*loop].parent) {
                add_facts(m_inventory.loops[*loop].facts, facts);
            }
        }
    }

    std::size_t add_loop(Index index, std::optional<std::size_t> parent, Facts& facts)
    {
        const Statement& statement = m_program[index];
        const bool counts = statement.is(Statement::Kind::loop);
        const bool is_last = is_innermost(m_program, index);
        m_inventory.loops.push_back({m_program.place(index, statement.end),
                                     m_inventory.routines.size() - 1,
                                     parent,
                                     counts ? statement.parts[0].text : "",
                                     is_last,
                                     {}});
        for (const ArrayAccess& array_access :
             counts&& is_last ? m_array_accesses.in(index) : std::span<const ArrayAccess>()) {
            const Stride::Kind kind = stride_of(array_access, statement).kind;
            facts.unit_stride += kind == Stride::Kind::unit ? 1 : 0;
            facts.regular_stride += kind == Stride::Kind::regular ? 1 : 0;
            facts.irregular_stride += kind == Stride::Kind::irregular ? 1 : 0;
        }
        return m_positions[index] = m_inventory.loops.size() - 1;
    }

    bool changes_in(Index loop, const Expr& expr)
    {
        const auto [written, is_new] = m_written.try_emplace(loop);
        for (Index index = loop; is_new && index < m_program[loop].end; ++index) {
            for (const Access& access : m_side_effects.of(index).accesses) {
                written->second.insert(access.is_write ? access.symbol : nullptr);
            }
        }
        bool changes = false;
        const auto& symbols = written->second;
        walk(expr,
             [&](const Expr& part) { changes = changes || (part.symbol != nullptr && symbols.contains(part.symbol)); });
        return changes;
    }

    std::size_t divisions_in(const Expr& product, Index loop)
    {
        std::size_t count = 0;
        bool is_integer = true;
        bool changes = false;
        for (const Expr& factor : product.children) {
            is_integer = is_integer && factor.type == Type::integer;
            changes = changes || changes_in(loop, factor);
            count += factor.op == "/" && changes && !is_integer ? 1 : 0;
        }
        return count;
    }

    Facts facts_of(Index index, Index loop)
    {
        const Statement& statement = m_program[index];
        Facts facts;
        for (const Expr& part : statement.parts) {
            walk(part, [&](const Expr& expr) {
                facts.mpi_calls += calls_mpi(expr) ? 1 : 0;
                facts.blocking_calls += calls_blocking_mpi(expr) ? 1 : 0;
                if (loop != k_nowhere && expr.is(Expr::Kind::operation) &&
                    std::ranges::count(expr.children, "/", &Expr::op) > 0) {
                    facts.divisions += divisions_in(expr, loop);
                }
            });
        }
        if (loop != k_nowhere && is_external_write(statement) &&
            std::ranges::count(statement.parts, Expr::Kind::implied_do, &Expr::kind) == 0) {
            facts.writes = 1;
            facts.write_items = statement.parts.size() - 1;
        }
        return facts;
    }

    SideEffects& m_side_effects;
    const Program& m_program;
    const ArrayAccesses& m_array_accesses;
    Inventory m_inventory;
    std::map<Index, std::size_t> m_positions;
    std::map<Index, std::set<const Symbol*>> m_written;
};

} // namespace

Inventory inventory_of(SideEffects& side_effects, const ArrayAccesses& array_accesses)
{
    return InventoryBuilder(side_effects, array_accesses).run();
}

} // namespace lamarck::tools::fortran
