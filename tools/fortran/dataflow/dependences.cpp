#include "tools/fortran/dataflow/dependences.hpp"

#include "support/text.hpp"
#include "tools/fortran/dataflow/aliasing.hpp"
#include "tools/fortran/dataflow/flow.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <limits>
#include <utility>

namespace lamarck::tools::fortran {

namespace {

constexpr unsigned k_backward = 1;
constexpr unsigned k_same = 2;
constexpr unsigned k_forward = 4;
constexpr unsigned k_any_direction = k_backward | k_same | k_forward;

constexpr std::size_t k_most_references = 1000;

/// True if reordering the loops may swap two dependent iterations. For that, the first loop in which they differ must
/// count one way in the original order, and the first in the new order the other way.
bool reverses(const std::vector<unsigned>& directions, const Order& order)
{
    const auto position = [&](std::size_t loop) { return std::ranges::find(order, loop) - order.begin(); };
    for (std::size_t first = 0; first < order.size(); ++first) {
        for (std::size_t second = first + 1; second < order.size(); ++second) {
            bool is_possible = position(second) < position(first) &&
                               (((directions[first] & k_forward) != 0 && (directions[second] & k_backward) != 0) ||
                                ((directions[first] & k_backward) != 0 && (directions[second] & k_forward) != 0));
            for (std::size_t other = 0; other < order.size(); ++other) {
                const bool must_agree = other < first || position(other) < position(second);
                is_possible = is_possible && (!must_agree || (directions[other] & k_same) != 0);
            }
            if (is_possible) {
                return true;
            }
        }
    }
    return false;
}

/// "+", "max" or "min" for a statement such as `s = s + e` among integers. Empty otherwise.
std::string reduction_in(const Statement& statement, const Symbol& symbol)
{
    const auto is_it = [&](const Expr& expr) {
        return expr.is(Expr::Kind::name) && expr.symbol == &symbol && expr.op != "-";
    };
    if (!statement.is(Statement::Kind::assignment) || !is_it(statement.parts[0])) {
        return "";
    }
    const Expr& value = statement.parts[1];
    if (value.type != Type::integer || std::ranges::none_of(value.children, is_it)) {
        return "";
    }
    if (value.is(Expr::Kind::operation)) {
        return support::is_among(value.children.back().op, {"+", "-"}) ? "+" : "";
    }
    const bool is_intrinsic = value.is(Expr::Kind::call) && value.symbol->role == Symbol::Role::intrinsic;
    return is_intrinsic && support::is_among(value.text, {"max", "min"}) ? value.text : "";
}

std::string spelling_of(const Program& program, const Access& access)
{
    return support::in_quotes(access.reference != nullptr
                                  ? program.text(program[access.statement].file, access.reference->span)
                                  : access.symbol->name);
}

/// Loops, by their position in the nest, each with its factor in a subscript.
using Slopes = std::vector<std::pair<std::size_t, Polynomial>>;

/// True for `i + n * j + n * m * k`, where `i` covers at most `n` values and `j` at most `m`. Such a subscript tells
/// all its variables.
bool is_linearised(const Program& program, const std::vector<Index>& loops, Slopes slopes)
{
    for (Polynomial covered = 1; !slopes.empty();) {
        const auto slack = [&](const auto& slope) {
            const long long more = (slope.second - covered).constant().value_or(-1);
            return more >= 0 ? more : std::numeric_limits<long long>::max();
        };
        const auto next = std::ranges::min_element(slopes, {}, slack);
        const Statement& loop = program[loops[next->first]];
        const long long step = step_of(loop).constant().value_or(0);
        if (slack(*next) == std::numeric_limits<long long>::max() || (step == 0 && slopes.size() > 1)) {
            return false;
        }
        const Polynomial distance = polynomial_of(loop.parts[2]) - polynomial_of(loop.parts[1]);
        covered = next->second * (distance * (step < 0 ? -1 : 1) + 1);
        slopes.erase(next);
    }
    return true;
}

} // namespace

Dependences::Dependences(SideEffects& side_effects, std::vector<Index> loops)
    : m_side_effects(side_effects), m_program(side_effects.program()), m_loops(std::move(loops))
{
    gather();
    check_bounds();
    check_aliases();
    std::vector<const std::vector<Access>*> shared;
    for (const auto& accesses : m_accesses) {
        const Symbol& symbol = *accesses[0].symbol;
        if (!m_written.contains(&symbol)) {
            continue;
        }
        if (is_private(symbol) || is_integer_reduction(symbol)) {
            std::ranges::copy_if(accesses, std::back_inserter(m_private_writes), &Access::is_write);
        } else {
            shared.push_back(&accesses);
        }
    }
    std::ranges::for_each(shared, [this](const auto* accesses) { compare_all(*accesses); });
}

void Dependences::gather()
{
    std::map<const Symbol*, std::size_t> positions;
    for (Index index = m_loops.front(); index < m_program[m_loops.front()].end; ++index) {
        const Effects& effects = m_side_effects.of(index);
        if (effects.obstacle) {
            throw IllegalRewrite(*effects.obstacle);
        }
        check_jump(index);
        if (index <= m_loops.back()) {
            if (m_program[index].is(Statement::Kind::loop)) {
                m_variables.push_back(m_program[index].parts[0].symbol);
                m_bound_accesses.insert(m_bound_accesses.end(), effects.accesses.begin(), effects.accesses.end());
            }
            continue;
        }
        for (const Access& access : effects.accesses) {
            const auto [position, is_new] = positions.emplace(access.symbol, m_accesses.size());
            m_accesses.resize(m_accesses.size() + (is_new ? 1 : 0));
            m_accesses[position->second].push_back(access);
            if (access.is_write) {
                m_written.insert(access.symbol);
            }
        }
    }
}

void Dependences::check_jump(Index index) const
{
    using enum Statement::Kind;
    const Statement& statement = m_program[index];
    const bool leaves = (statement.is(exit) && statement.target <= m_loops.back()) ||
                        (statement.is(cycle) && statement.target < m_loops.back());
    if (leaves || statement.is(go_to) || statement.is(leave)) {
        throw IllegalRewrite{index, "'" + statement.keyword + "' may skip iterations, and they would be others"};
    }
}

void Dependences::check_bounds() const
{
    for (const Access& access : m_bound_accesses) {
        const Symbol& symbol = *access.symbol;
        const bool is_counter = std::ranges::find(m_variables, &symbol) != m_variables.end();
        if (is_counter && !access.is_definition) {
            throw IllegalRewrite{access.statement, "the bounds of this loop depend on '" + symbol.name + "'"};
        }
        const auto changes = [&](const Access& other) { return other.is_write && share_a_name(access, other); };
        if ((m_written.contains(&symbol) && std::ranges::any_of(accesses_of(symbol), changes)) ||
            (access.is_write && !is_counter)) {
            throw IllegalRewrite{access.statement,
                                 "this loop's control uses '" + symbol.name + "', which changes in the nest"};
        }
    }
    const auto runs = [this](Index loop) { return trips_of(m_program[loop].parts).value_or(0) > 0; };
    if (std::ranges::all_of(m_loops, runs)) {
        return;
    }
    for (const Index loop : m_loops) {
        // If one loop is empty, the variables of those within it keep their old values.
        if (auto use = use_after(m_side_effects, *m_program[loop].parts[0].symbol, m_loops.front())) {
            use->reason += ", and its last value would differ if a loop is empty";
            throw std::move(*use);
        }
    }
    check_early_bounds(m_program, m_loops);
}

const std::vector<Access>& Dependences::accesses_of(const Symbol& symbol) const
{
    return *std::ranges::find(m_accesses, &symbol, [](const auto& list) { return list[0].symbol; });
}

void Dependences::check_aliases() const
{
    std::vector<Access> kinds = m_bound_accesses;
    for (const auto& accesses : m_accesses) {
        std::set<std::tuple<std::string, bool, bool>> seen;
        std::ranges::copy_if(accesses, std::back_inserter(kinds), [&](const Access& access) {
            return seen.emplace(component_path(access.reference), access.is_write, access.passes_pointer).second;
        });
    }
    for (const Access& write : kinds) {
        for (std::size_t at = 0; at < kinds.size() && write.is_write; ++at) {
            if (const auto how = why_aliased(m_program, write, kinds[at])) {
                const std::string names = spelling_of(m_program, write) + " and " + spelling_of(m_program, kinds[at]);
                throw IllegalRewrite{write.statement, names + " may share memory " + *how};
            }
        }
    }
}

/// True if no iteration reads what another has left in it, and what the last one leaves does not change.
bool Dependences::is_private(const Symbol& symbol)
{
    const Index inner = m_loops.back();
    const Reach body = reach(m_side_effects, symbol, inner + 1, m_program[inner].end);
    const auto& accesses = accesses_of(symbol);
    if (body.read != k_nowhere || std::ranges::none_of(accesses, &Access::is_definition)) {
        return false;
    }
    if (auto use = body.is_at_goal ? use_after(m_side_effects, symbol, m_loops.front()) : std::nullopt) {
        use->reason += ", and not every iteration sets it";
        throw std::move(*use);
    }
    const Access& write = *std::ranges::find_if(accesses, &Access::is_write);
    const Statement& statement = m_program[write.statement];
    if (std::ranges::count_if(accesses, &Access::is_write) == 1 && statement.is(Statement::Kind::assignment) &&
        symbol.rank == 0 && symbol.type == Type::integer && statement.parts[1].type == Type::integer) {
        // What changes may have another value by the time the variable is used.
        if (Polynomial value = polynomial_of(statement.parts[1], m_bindings); !may_change(value)) {
            m_bindings[&symbol] = std::move(value);
        }
    }
    return true;
}

/// True if more than the loops' variables may make it differ from one evaluation to the next.
bool Dependences::may_change(const Polynomial& value) const
{
    return std::ranges::any_of(value.symbols(), [this](const Symbol* symbol) {
        // An `associate` in the body gives its names new values each time.
        const Scope* scope = symbol->scope;
        const bool is_renewed =
            scope != nullptr && scope->kind == Scope::Kind::construct && scope->first > m_loops.back();
        return is_renewed || m_written.contains(symbol) || symbol->role == Symbol::Role::procedure;
    });
}

/// Sums of integers, unlike those of reals, come out the same in any order.
bool Dependences::is_integer_reduction(const Symbol& symbol) const
{
    const auto& accesses = accesses_of(symbol);
    const std::string kind = reduction_in(m_program[accesses[0].statement], symbol);
    return symbol.role == Symbol::Role::variable && symbol.type == Type::integer && !kind.empty() &&
           std::ranges::all_of(accesses, [&](const Access& access) {
               return reduction_in(m_program[access.statement], symbol) == kind &&
                      std::ranges::count(accesses, access.statement, &Access::statement) == 2;
           });
}

Dependences::Subscripted Dependences::subscripted(const Access& access) const
{
    Subscripted result{access};
    for (const Expr* subscript :
         access.reference != nullptr ? subscripts_of(*access.reference) : std::vector<const Expr*>()) {
        auto& value = result.subscripts.emplace_back();
        if (subscript != nullptr && !subscript->is(Expr::Kind::range) && subscript->rank == 0) {
            value = polynomial_of(*subscript, m_bindings);
            if (may_change(*value)) {
                value.reset();
            }
        }
    }
    return result;
}

void Dependences::compare_all(const std::vector<Access>& accesses)
{
    if (accesses.size() > k_most_references) {
        throw IllegalRewrite{m_loops.front(), "the nest has too many references to '" + accesses[0].symbol->name + "'"};
    }
    std::vector<Subscripted> all;
    all.reserve(accesses.size());
    for (const Access& access : accesses) {
        all.push_back(subscripted(access));
    }
    for (const Subscripted& write : all) {
        for (std::size_t at = 0; at < all.size() && write.access.is_write; ++at) {
            const Subscripted& other = all[at];
            Directions directions(m_loops.size(), k_any_direction);
            bool may_meet = share_a_name(write.access, other.access);
            const bool is_comparable = write.subscripts.size() == other.subscripts.size() &&
                                       component_path(write.access.reference) == component_path(other.access.reference);
            for (std::size_t dimension = 0; may_meet && is_comparable && dimension < write.subscripts.size();
                 ++dimension) {
                const auto& one = write.subscripts[dimension];
                const auto& two = other.subscripts[dimension];
                may_meet = !one || !two || narrow(*one, *two, directions);
            }
            if (may_meet &&
                std::ranges::find(m_dependences, directions, &Dependence::directions) == m_dependences.end()) {
                m_dependences.push_back({std::move(directions), write.access, other.access});
            }
        }
    }
}

/// Keeps the directions in which two subscripts can be equal. False if they never are.
bool Dependences::narrow(const Polynomial& one, const Polynomial& other, Directions& directions) const
{
    const auto gap = (one - other).constant();
    Slopes slopes;
    for (std::size_t loop = 0; loop < m_loops.size() && gap; ++loop) {
        if (one.depends_on(*m_variables[loop])) {
            const auto slope = one.slope(*m_variables[loop]);
            const auto moves = [&](const Symbol* variable) { return slope->depends_on(*variable); };
            if (!slope || std::ranges::any_of(m_variables, moves)) {
                return true;
            }
            slopes.emplace_back(loop, *slope);
        }
    }
    if (!gap || slopes.empty()) {
        return !gap || *gap == 0;
    }
    if (*gap == 0 && is_linearised(m_program, m_loops, slopes)) {
        return std::ranges::all_of(slopes, [&](const auto& slope) { return (directions[slope.first] &= k_same) != 0; });
    }
    const auto slope = slopes[0].second.constant();
    if (slopes.size() > 1 || !slope) {
        return true;
    }
    const auto step = step_of(m_program[m_loops[slopes[0].first]]).constant().value_or(0);
    if (*gap % *slope != 0 || (step != 0 && *gap / *slope % step != 0)) {
        return false;
    }
    const unsigned moving =
        step == 0 ? k_backward | k_forward : ((*gap / *slope > 0) == (step > 0) ? k_forward : k_backward);
    return (directions[slopes[0].first] &= *gap == 0 ? k_same : moving) != 0;
}

std::optional<IllegalRewrite> Dependences::obstacle_to(const Order& order, const Threads& threads) const
{
    const auto broken = std::ranges::find_if(
        m_dependences, [&](const Dependence& dependence) { return reverses(dependence.directions, order); });
    if (broken == m_dependences.end()) {
        return threading_obstacle(order, threads);
    }
    const Access& write = broken->write;
    const std::string target = spelling_of(m_program, write);
    if (write.symbol->rank == 0 && write.symbol->type != Type::derived) {
        const std::string rounding =
            write.symbol->type == Type::real ? ", and another order may change it or its rounding" : "";
        return IllegalRewrite{write.statement, target + " carries a value from one iteration to the next" + rounding};
    }
    const std::string source =
        broken->other.reference == write.reference ? "its own earlier writes" : spelling_of(m_program, broken->other);
    return IllegalRewrite{write.statement,
                          "another order may reverse the dependence between " + target + " and " + source};
}

/// The loops that are parallel now are checked too: if they seem to carry a dependence, each thread may have a copy of
/// its own.
std::optional<IllegalRewrite> Dependences::threading_obstacle(const Order& order, const Threads& threads) const
{
    // In the original order, only one thread may happen to use it. Counters, and what the body declares, are private
    // without a clause.
    for (const Access& write : threads.loops > 0 ? std::span(m_private_writes) : std::span<const Access>()) {
        const Symbol& symbol = *write.symbol;
        const bool is_declared_within =
            !is_static(symbol) && symbol.scope->first > m_loops.back() && symbol.scope->kind == Scope::Kind::construct;
        if (!threads.own.contains(symbol.name) && !is_declared_within &&
            !m_program[write.statement].is(Statement::Kind::loop)) {
            return IllegalRewrite{write.statement, "in another order, several threads may write '" + symbol.name +
                                                       "', which no 'private' or 'reduction' names"};
        }
    }
    for (const Dependence& dependence : m_dependences) {
        for (std::size_t at = 0; at < threads.loops; ++at) {
            if (dependence.directions[at] != k_same || dependence.directions[order[at]] != k_same) {
                return IllegalRewrite{dependence.write.statement,
                                      "in another order, several threads may use the same elements of " +
                                          spelling_of(m_program, dependence.write)};
            }
        }
    }
    return std::nullopt;
}

} // namespace lamarck::tools::fortran
