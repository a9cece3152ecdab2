#include "tools/fortran/output/units.hpp"

#include "support/text.hpp"
#include "tools/fortran/dataflow/flow.hpp"
#include "tools/fortran/symbols/intrinsics.hpp"
#include "tools/fortran/symbols/polynomial.hpp"

#include <algorithm>

namespace lamarck::tools::fortran {

namespace {

constexpr int k_most_callers = 50;

bool opens_stream(const Statement& statement)
{
    const Expr* access = statement.keyword == "open" ? find_argument(statement.parts[0].children, "access") : nullptr;
    return access != nullptr && access->is(Expr::Kind::literal) &&
           support::to_lower(support::trim(access->text)) == "stream" && statement.words.empty();
}

bool is_plain_variable(const Symbol& symbol)
{
    return symbol.role == Symbol::Role::variable && !symbol.escape && !symbol.uncertainty && !symbol.is_target &&
           !symbol.is_pointer;
}

class StreamCheck {
public:
    explicit StreamCheck(SideEffects& side_effects) : m_side_effects(side_effects), m_program(side_effects.program()) {}

    bool holds(const Expr& unit, Index statement)
    {
        if (++m_callers > k_most_callers) {
            return false;
        }
        if (unit.is(Expr::Kind::name) && is_only_opened_as_stream(*unit.symbol)) {
            return true;
        }
        const Scope& routine = *m_program[statement].scope->routine;
        const Polynomial number = polynomial_of(unit);
        const auto is_fixed = [](const Symbol* symbol) {
            return symbol->role == Symbol::Role::constant || is_plain_variable(*symbol);
        };
        if (!std::ranges::all_of(number.symbols(), is_fixed)) {
            return false;
        }
        // Backwards, through all that may run between the last certain `open` and the statement.
        Index outermost = statement;
        for (Index index = statement; index-- > routine.body;) {
            const Statement& earlier = m_program[index];
            const bool is_around = index == m_program[outermost].parent;
            outermost = is_around ? index : outermost;
            if (opens(earlier, number) && is_passed(index, outermost)) {
                return opens_stream(earlier) && earlier.region == m_program[statement].region;
            }
            for (Index within = index; within <= (is_around && earlier.is_loop() ? earlier.end : index); ++within) {
                if (invalidates(within, number)) {
                    return false;
                }
            }
        }
        return holds_in_callers(unit, routine);
    }

private:
    /// A number from `newunit` is never opened by default, so its `open` statements tell all.
    bool is_only_opened_as_stream(const Symbol& variable)
    {
        const auto is_stream_open = [&](Index index) {
            return opens_stream(m_program[index]) &&
                   find_argument(m_program[index].parts[0].children, "newunit") != nullptr &&
                   unit_of(m_program[index])->symbol == &variable;
        };
        const auto reopens = [&](Index index) {
            return m_program[index].keyword == "open" && !opens_stream(m_program[index]);
        };
        const std::vector<Index> writers = m_side_effects.writers_of(variable);
        return is_plain_variable(variable) && !variable.is_dummy && variable.initial == nullptr && !writers.empty() &&
               std::ranges::all_of(writers, is_stream_open) && std::ranges::none_of(variable.mentions, reopens);
    }

    static bool opens(const Statement& statement, const Polynomial& number)
    {
        const Expr* unit = statement.keyword == "open" ? unit_of(statement) : nullptr;
        return unit != nullptr && (polynomial_of(*unit) - number).constant() == 0;
    }

    /// True if `earlier` is in the same block as `later`, and not in another branch of it.
    bool is_passed(Index earlier, Index later) const
    {
        const Index parent = m_program[later].parent;
        for (Index branch = parent; branch < later && m_program[parent].is(Statement::Kind::choice);
             branch = m_program[branch].target) {
            if (branch > earlier) {
                return false;
            }
        }
        return m_program[earlier].parent == parent;
    }

    /// True if the statement may reconnect the unit, change its number, or be jumped to.
    bool invalidates(Index index, const Polynomial& number, int depth = 0)
    {
        const Statement& statement = m_program[index];
        if (support::is_among(statement.keyword, {"open", "close"}) && unit_of(statement) != nullptr) {
            const bool is_new = find_argument(statement.parts[0].children, "newunit") != nullptr;
            if (!is_new && (polynomial_of(*unit_of(statement)) - number).constant().value_or(0) == 0) {
                return true;
            }
        }
        const auto changes = [&](const Access& access) { return access.is_write && number.depends_on(*access.symbol); };
        bool is_invalidated = !statement.words.empty() ||
                              std::ranges::any_of(m_side_effects.of(index).accesses, changes) ||
                              (depth == 0 && !statement.label.empty() && has_jumps(*statement.scope->routine));
        for (const Expr& part : statement.parts) {
            walk(part,
                 [&](const Expr& expr) { is_invalidated = is_invalidated || call_invalidates(expr, number, depth); });
        }
        return is_invalidated;
    }

    bool call_invalidates(const Expr& call, const Polynomial& number, int depth)
    {
        if (!call.is(Expr::Kind::call) || call.symbol->role == Symbol::Role::intrinsic || calls_mpi(call) ||
            (call.symbol->scope == nullptr && call.symbol->definition == nullptr &&
             support::is_among(call.text, {"cpu_time", "system_clock", "random_number", "omp_get_wtime"}))) {
            return false;
        }
        const Scope* body = call.symbol->role == Symbol::Role::procedure ? call.symbol->definition : nullptr;
        if (body == nullptr || depth == k_most_callers) {
            return true;
        }
        for (Index index = body->body;
             index < body->body_end && (index > body->body || m_seen.emplace(body, number.key()).second); ++index) {
            if (invalidates(index, number, depth + 1)) {
                return true;
            }
        }
        return false;
    }

    bool has_jumps(const Scope& routine) const
    {
        const auto first = m_program.statements.begin();
        return std::any_of(first + static_cast<std::ptrdiff_t>(routine.body),
                           first + static_cast<std::ptrdiff_t>(routine.body_end), may_jump);
    }

    bool holds_in_callers(const Expr& unit, const Scope& routine)
    {
        const auto dummy = std::ranges::find(routine.dummies, unit.is(Expr::Kind::name) ? unit.symbol : nullptr);
        const auto is_own = [&](const Symbol* symbol) {
            return symbol->scope != nullptr && symbol->scope->routine == &routine;
        };
        if (routine.escape || routine.calls.empty() ||
            (dummy == routine.dummies.end() && std::ranges::any_of(polynomial_of(unit).symbols(), is_own))) {
            return false;
        }
        return std::ranges::all_of(routine.calls, [&](const Call& call) {
            const Expr* actual = dummy != routine.dummies.end()
                                     ? actual_for(*call.expr, routine, dummy - routine.dummies.begin())
                                     : &unit;
            return actual != nullptr && m_program[call.statement].is(Statement::Kind::call) &&
                   holds(*actual, call.statement);
        });
    }

    SideEffects& m_side_effects;
    const Program& m_program;
    int m_callers = 0;
    std::set<std::pair<const Scope*, std::string>> m_seen;
};

} // namespace

const Expr* unit_of(const Statement& statement)
{
    const auto& controls = statement.parts[0].children;
    const Expr* unit = statement.keyword == "print" ? nullptr : find_argument(controls, "unit", 0);
    return unit != nullptr ? unit : find_argument(controls, "newunit");
}

bool is_stream(SideEffects& side_effects, const Expr& unit, Index statement)
{
    return StreamCheck(side_effects).holds(unit, statement);
}

} // namespace lamarck::tools::fortran
