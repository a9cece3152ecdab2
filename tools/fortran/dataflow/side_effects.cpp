#include "tools/fortran/dataflow/side_effects.hpp"

#include "support/text.hpp"
#include "tools/fortran/symbols/intrinsics.hpp"
#include "tools/fortran/symbols/typing.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace lamarck::tools::fortran {

namespace {

constexpr int k_deepest_call = 30;

/// Whether an MPI routine may write its argument at `position`.
bool mpi_writes(const std::string& name, std::size_t position, std::size_t count)
{
    if (support::is_among(name, {"mpi_send", "mpi_ssend", "mpi_isend"})) {
        return position >= 6;
    }
    if (support::is_among(name, {"mpi_recv", "mpi_irecv"})) {
        return position == 0 || position >= 6;
    }
    if (name == "mpi_sendrecv") {
        return position == 5 || position >= 11;
    }
    if (support::is_among(name, {"mpi_bcast", "mpi_reduce", "mpi_allreduce"})) {
        return position == (name == "mpi_bcast" ? 0 : 1) || position + 1 == count;
    }
    if (support::is_among(name, {"mpi_gather", "mpi_scatter", "mpi_allgather"})) {
        return position == 3 || position + 1 == count;
    }
    return true;
}

/// True for `a` and `a(:, :)`.
bool is_whole(const Expr& target)
{
    const auto is_colon = [](const Expr& subscript) {
        return subscript.is(Expr::Kind::range) &&
               std::ranges::all_of(subscript.children, [](const Expr& bound) { return bound.is(Expr::Kind::absent); });
    };
    return target.is(Expr::Kind::name) || (target.is(Expr::Kind::element) && target.children[0].is(Expr::Kind::name) &&
                                           std::ranges::all_of(target.arguments(), is_colon));
}

/// True if the statement is in a loop that counts with `variable`.
bool is_counting(const Program& program, Index index, const Symbol& variable)
{
    for (Index outer = program[index].parent; outer != k_nowhere; outer = program[outer].parent) {
        if (program[outer].is(Statement::Kind::loop) && program[outer].parts[0].symbol == &variable) {
            return true;
        }
    }
    return false;
}

} // namespace

bool Effects::reads(const Symbol& variable) const
{
    return std::ranges::any_of(accesses,
                               [&](const Access& access) { return access.symbol == &variable && !access.is_write; });
}

const Expr* actual_for(const Expr& call, const Scope& routine, std::size_t position)
{
    return find_argument(call.arguments(), routine.dummies[position]->name, position);
}

bool is_static(const Symbol& symbol)
{
    return symbol.scope == nullptr || symbol.scope->routine == nullptr || symbol.is_saved || symbol.is_common ||
           symbol.is_equivalenced || (symbol.scope->saves_all && !symbol.is_dummy && !symbol.is_result);
}

class SideEffects::Collector {
public:
    Collector(SideEffects& side_effects, Index index)
        : m_side_effects(side_effects), m_program(side_effects.m_program), m_index(index), m_statement(m_program[index])
    {
    }

    Effects take() { return std::move(m_effects); }

    void statement()
    {
        using enum Statement::Kind;
        if (m_statement.is(unknown) || (!m_statement.words.empty() && !m_statement.is(declaration))) {
            obstruct("this statement is not understood");
        } else if (m_statement.is(directive)) {
            obstruct(m_statement.keyword == "#" ? "a preprocessor line is in the way" : "a directive is in the way");
        } else if (m_statement.is(input_output) || m_statement.is(action) ||
                   support::is_among(m_statement.keyword, {"forall", "concurrent", "critical"})) {
            obstruct("the effects of '" + m_statement.keyword + "' go beyond reading and writing variables");
        }
        if (m_statement.is(assignment)) {
            assign(m_statement.parts[0], m_statement.parts[1]);
        } else if (m_statement.is(loop)) {
            control(m_statement.parts, true);
        } else if (m_statement.is(input_output)) {
            transfer();
        } else {
            for (const Expr& part : m_statement.parts) {
                m_statement.is(action) && m_statement.keyword != "stop" ? change(part) : read(part);
            }
        }
    }

    void read(const Expr& expr)
    {
        using enum Expr::Kind;
        if (expr.is(name) || expr.is(element) || expr.is(substring) || expr.is(component)) {
            subscripts(expr);
            record(expr, false);
        } else if (expr.is(call)) {
            invoke(expr);
        } else if (expr.is(implied_do)) {
            implied_loop(expr, &Collector::read);
        } else {
            std::ranges::for_each(expr.children, [this](const Expr& child) { read(child); });
            if (expr.is(operation) && expr.type == Type::unknown) {
                obstruct("the operator " + expr.children.back().op + " may be a call with unknown effects");
            } else if (expr.is(entity) && expr.symbol->type == Type::derived && !expr.symbol->is_dummy) {
                obstruct("'" + expr.text + "' may be initialised or finalised by a call");
            }
        }
    }

private:
    void obstruct(std::string reason)
    {
        if (!m_effects.obstacle) {
            m_effects.obstacle = IllegalRewrite{m_index, std::move(reason)};
        }
    }

    void obstruct(const std::optional<IllegalRewrite>& illegal)
    {
        m_effects.obstacle = m_effects.obstacle ? m_effects.obstacle : illegal;
    }

    /// Reads what selects a part of a variable.
    void subscripts(const Expr& designator)
    {
        if (designator.is(Expr::Kind::call)) {
            invoke(designator);
            return;
        }
        if (!designator.is(Expr::Kind::name)) {
            subscripts(designator.children[0]);
            std::ranges::for_each(designator.arguments(), [this](const Expr& subscript) { read(subscript); });
        }
        if (designator.symbol->role == Symbol::Role::unknown) {
            obstruct("the declaration of '" + designator.text + "' was not found");
        }
        obstruct(designator.symbol->uncertainty);
    }

    Access* record(const Expr& designator, bool is_write)
    {
        const Expr* root = root_of(designator);
        if (root == nullptr || root->symbol->role == Symbol::Role::constant) {
            return nullptr;
        }
        if (!is_write && std::ranges::find(m_counters, root->symbol) != m_counters.end()) {
            return nullptr;
        }
        return &m_effects.accesses.emplace_back(
            Access{root->symbol, &designator, m_index, is_write, false, passes_pointer(designator)});
    }

    /// Records that any element of it may be read and written.
    void change(const Expr& expr)
    {
        if (expr.is(Expr::Kind::implied_do)) {
            implied_loop(expr, &Collector::change);
            return;
        }
        read(expr);
        if (Access* write = record(expr.value(), true)) {
            write->reference = nullptr;
        }
    }

    void control(std::span<const Expr> parts, bool is_certain)
    {
        std::ranges::for_each(parts.subspan(1, 3), [this](const Expr& bound) { read(bound); });
        if (!parts[0].is(Expr::Kind::name) || parts[0].type != Type::integer) {
            obstruct("the loop variable '" + parts[0].text + "' is not known to be an integer");
        }
        if (Access* write = record(parts[0], true)) {
            obstruct(write->symbol->uncertainty);
            write->is_definition = is_certain;
        }
    }

    /// In a constructor the variable is the loop's own, and taking it for written errs on the safe side.
    void implied_loop(const Expr& loop, void (Collector::*visit)(const Expr&))
    {
        control(loop.children, false);
        m_counters.push_back(loop.children[0].symbol);
        std::for_each(loop.children.begin() + 4, loop.children.end(), [&](const Expr& item) { (this->*visit)(item); });
        m_counters.pop_back();
    }

    void assign(const Expr& target, const Expr& value)
    {
        read(value);
        if (root_of(target) == nullptr) {
            read(target);
            obstruct("the declaration of '" + target.text + "' was not found");
            return;
        }
        subscripts(target);
        if (!is_plain_assignment(target, value, m_program.overloads_operators)) {
            obstruct("the assignment to '" + target.text + "' may be a call with unknown effects");
            record(target, false);
        }
        const bool is_bare = target.is(Expr::Kind::name) || target.is(Expr::Kind::component);
        if (is_bare && target.symbol->is_allocatable &&
            (value.rank != 0 || target.rank == 0 || target.type == Type::character)) {
            obstruct("the assignment may allocate '" + target.text + "' anew");
        }
        const bool is_masked = m_statement.parent != k_nowhere &&
                               support::is_among(m_program[m_statement.parent].keyword, {"where", "forall"});
        if (Access* write = record(target, true)) {
            write->is_definition = is_whole(target) && !is_masked;
        }
    }

    void transfer()
    {
        const bool is_output = support::is_among(m_statement.keyword, {"write", "print"});
        for (const Expr& part : m_statement.parts[0].children) {
            const bool is_named = part.is(Expr::Kind::keyword) && part.text != "unit";
            const bool is_answer = m_statement.keyword == "inquire" ||
                                   support::is_among(part.text, {"iostat", "iomsg", "newunit", "size", "id"});
            const bool is_internal = !is_named && m_statement.keyword == "write" && part.type == Type::character &&
                                     &part == m_statement.parts[0].children.data();
            (is_named && is_answer) || is_internal ? change(part) : read(part);
        }
        std::for_each(m_statement.parts.begin() + 1, m_statement.parts.end(),
                      [&](const Expr& item) { is_output ? read(item) : change(item); });
    }

    void invoke(const Expr& call)
    {
        const Symbol& callee = *call.symbol;
        const auto arguments = call.arguments();
        if (callee.role == Symbol::Role::intrinsic && intrinsic_named(callee.name)) {
            const bool is_inquiry = calls_intrinsic(call, Intrinsic::Kind::inquiry);
            for (const Expr& argument : arguments) {
                const bool is_first = &argument == arguments.data();
                (is_inquiry && is_first && root_of(argument) != nullptr) ? subscripts(argument) : read(argument);
            }
            return;
        }
        const bool has_body = callee.role == Symbol::Role::procedure && callee.definition != nullptr;
        if (const Summary* summary = has_body ? m_side_effects.summary_of(*callee.definition) : nullptr) {
            enter(call, *callee.definition, *summary);
            return;
        }
        obstruct(callee.role == Symbol::Role::unknown ? "the declaration of '" + call.text + "' was not found"
                                                      : "the call of '" + call.text + "' has unknown effects");
        if (!call.children[0].is(Expr::Kind::name)) {
            change(call.children[0]);
        }
        for (std::size_t at = 0; at < arguments.size(); ++at) {
            const bool is_input = calls_mpi(call) && !arguments[at].is(Expr::Kind::keyword) &&
                                  !mpi_writes(callee.name, at, arguments.size());
            is_input ? read(arguments[at]) : change(arguments[at]);
        }
    }

    void enter(const Expr& call, const Scope& routine, const Summary& summary)
    {
        if (const auto& inner = summary.effects.obstacle) {
            const bool is_deeper = inner->reason.starts_with("the call of '");
            obstruct("the call of '" + call.text + "' has unknown effects" +
                     (is_deeper ? "" : ", since " + inner->reason));
        }
        for (Access access : summary.effects.accesses) {
            access.statement = m_index;
            m_effects.accesses.push_back(access);
        }
        const auto arguments = call.arguments();
        for (const Expr& argument : arguments) {
            const auto is_its = [&](const Symbol* dummy) { return dummy->name == argument.text; };
            const std::size_t position = argument.is(Expr::Kind::keyword)
                                             ? std::ranges::find_if(routine.dummies, is_its) - routine.dummies.begin()
                                             : &argument - arguments.data();
            const Symbol* dummy = position < routine.dummies.size() ? routine.dummies[position] : nullptr;
            const Expr& actual = argument.value();
            read(actual);
            // An array that starts at an element reaches beyond it.
            const bool is_exact = dummy != nullptr && (dummy->rank == 0 || actual.rank > 0);
            if (Access* any = is_exact ? nullptr : record(actual, false)) {
                any->reference = nullptr;
            }
            if (Access* write =
                    dummy == nullptr || summary.written_dummies.contains(dummy) ? record(actual, true) : nullptr) {
                write->reference = is_exact ? write->reference : nullptr;
            }
        }
    }

    SideEffects& m_side_effects;
    const Program& m_program;
    Index m_index;
    const Statement& m_statement;
    std::vector<const Symbol*> m_counters;
    Effects m_effects;
};

const Effects& SideEffects::of(Index statement)
{
    if (!m_effects[statement]) {
        Collector collector(*this, statement);
        collector.statement();
        // In a recursive routine, the same statement may have been finished meanwhile.
        if (!m_effects[statement]) {
            m_effects[statement] = collector.take();
        }
    }
    return *m_effects[statement];
}

Effects SideEffects::of(Index statement, const Expr& part)
{
    Collector collector(*this, statement);
    collector.read(part);
    return collector.take();
}

std::vector<Index> SideEffects::writers_of(const Symbol& symbol)
{
    std::vector<Index> writers = symbol.mentions;
    std::erase_if(writers, [&](Index index) {
        return std::ranges::none_of(of(index).accesses,
                                    [&](const Access& access) { return access.is_write && access.symbol == &symbol; });
    });
    return writers;
}

const std::vector<Index>& SideEffects::free_readers_of(const Symbol& symbol)
{
    const auto [entry, is_new] = m_free_readers.try_emplace(&symbol);
    if (is_new) {
        entry->second = symbol.mentions;
        std::erase_if(entry->second,
                      [&](Index index) { return !of(index).reads(symbol) || is_counting(m_program, index, symbol); });
    }
    return entry->second;
}

const SideEffects::Summary* SideEffects::summary_of(const Scope& routine)
{
    if (const auto known = m_summaries.find(&routine); known != m_summaries.end() || m_depth == k_deepest_call) {
        return known != m_summaries.end() && known->second ? &*known->second : nullptr;
    }
    m_summaries.emplace(&routine, std::nullopt);
    ++m_depth;
    Summary summary{.effects = {.obstacle = routine.uncertainty}};
    std::set<std::tuple<const Symbol*, bool, bool>> seen;
    for (Index index = routine.first; index < routine.body_end; ++index) {
        const Effects& effects = of(index);
        summary.effects.obstacle = summary.effects.obstacle ? summary.effects.obstacle : effects.obstacle;
        for (const Access& access : effects.accesses) {
            const Symbol* symbol = access.symbol->selector != nullptr ? access.symbol->selector : access.symbol;
            const bool is_own = !is_static(*symbol) && symbol->scope->routine == &routine;
            if (is_own && access.is_write && symbol->is_dummy) {
                summary.written_dummies.insert(symbol);
            }
            // What a pointer within an argument points at is no part of the argument.
            const bool is_seen_outside = !is_own || access.passes_pointer;
            if (is_seen_outside && seen.emplace(symbol, access.is_write, access.passes_pointer).second) {
                summary.effects.accesses.push_back(
                    {.symbol = symbol, .is_write = access.is_write, .passes_pointer = access.passes_pointer});
            }
        }
    }
    for (const Symbol* dummy : routine.dummies) {
        if (dummy->is_input && !dummy->is_pointer) {
            summary.written_dummies.erase(dummy);
        } else if (dummy->escape || dummy->uncertainty || dummy->is_allocatable) {
            summary.written_dummies.insert(dummy);
        }
    }
    if (summary.effects.obstacle) {
        summary.effects.accesses.clear();
    }
    --m_depth;
    return &*(m_summaries[&routine] = std::move(summary));
}

} // namespace lamarck::tools::fortran
