#include "support/text.hpp"
#include "tools/fortran/dataflow/dependences.hpp"
#include "tools/fortran/dataflow/flow.hpp"
#include "tools/fortran/rewrites/proposal.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <set>

namespace lamarck::tools::fortran {

namespace {

constexpr std::size_t k_most_loops = 6;

/// What a loop would cost as the innermost one.
struct LoopCost {
    /// The references with a far stride. A write weighs more than a read.
    std::size_t far_strides = 0;
    /// The same, with longer strides weighing more. A loop that moves no reference, such as a repetition, stays
    /// outside.
    std::size_t rank = std::numeric_limits<std::size_t>::max();
    bool has_near_stride = false;

    bool beats(const LoopCost& other) const { return has_near_stride && far_strides < other.far_strides; }
};

/// The words in the parentheses of each `clause` of a directive.
std::set<std::string> listed_in(const std::string& directive, std::string_view clause)
{
    std::set<std::string> listed;
    for (std::size_t open = 0, begin = 0; (open = directive.find('(', begin)) != std::string::npos;) {
        const std::vector<std::string> before = words_in(directive.substr(begin, open - begin));
        begin = directive.find(')', open);
        if (!before.empty() && before.back() == clause) {
            const std::vector<std::string> words = words_in(directive.substr(open, begin - open));
            listed.insert(words.begin(), words.end());
        }
    }
    return listed;
}

class Nest {
public:
    Nest(SideEffects& side_effects, std::span<const ArrayAccess> array_accesses, const Layouts& layouts, Index bottom)
        : m_side_effects(side_effects), m_program(side_effects.program()), m_array_accesses(array_accesses),
          m_layouts(layouts)
    {
        for (Index loop = bottom; loop != k_nowhere && m_loops.size() < k_most_loops;
             loop = perfect_parent(m_program, loop)) {
            m_loops.insert(m_loops.begin(), loop);
            m_costs.insert(m_costs.begin(), cost_of(loop));
        }
    }

    std::optional<Proposal> propose() const
    {
        if (m_costs.back().far_strides == 0) {
            return std::nullopt;
        }
        std::optional<Proposal> declined;
        for (std::size_t top = 0; top + 1 < m_loops.size(); ++top) {
            const std::vector<Order> orders = better_orders(top);
            if (orders.empty() || orders[0][0] == 0) {
                continue;
            }
            Proposal proposal = attempt(top, orders);
            if (!proposal.illegal) {
                return proposal;
            }
            declined = declined ? declined : proposal;
        }
        return declined ? declined : imperfect();
    }

private:
    LoopCost cost_of(Index loop) const
    {
        LoopCost cost;
        std::optional<std::size_t> rank;
        for (const ArrayAccess& array_access : m_array_accesses) {
            const Stride stride = stride_of(array_access, m_program[loop], m_layouts);
            if (stride.kind != Stride::Kind::none) {
                const std::size_t weight = stride.distance == 0 ? 0 : (array_access.access.is_write ? 3 : 2);
                cost.far_strides += weight;
                cost.has_near_stride = cost.has_near_stride || stride.distance == 0;
                rank = rank.value_or(0) + weight * (8 + stride.distance);
            }
        }
        cost.rank = rank.value_or(cost.rank);
        return cost;
    }

    /// The orders of the loops from `top` on that have a better innermost loop, the best first.
    std::vector<Order> better_orders(std::size_t top) const
    {
        Order order(m_loops.size() - top);
        std::iota(order.begin(), order.end(), 0);
        std::vector<Order> orders;
        while (std::ranges::next_permutation(order).found) {
            if (m_costs[top + order.back()].beats(m_costs.back())) {
                orders.push_back(order);
            }
        }
        const auto is_cheaper = [&](std::size_t one, std::size_t other) {
            return m_costs[top + one].rank < m_costs[top + other].rank;
        };
        std::ranges::stable_sort(orders, [&](const Order& one, const Order& other) {
            return std::lexicographical_compare(one.rbegin(), one.rend(), other.rbegin(), other.rend(), is_cheaper);
        });
        return orders;
    }

    Proposal blank(Index top, const std::string& summary) const
    {
        Rewrite rewrite{name_at(m_program, "interchange", top),
                        RewriteKind::interchange,
                        summary,
                        {m_program.place(top, m_program[top].end)}};
        return {.rewrite = std::move(rewrite), .loop = m_loops.back()};
    }

    std::string summary_of(const std::vector<Index>& loops, const Order& order) const
    {
        std::vector<std::string> variables;
        variables.reserve(order.size());
        for (const std::size_t position : order) {
            variables.push_back(m_program[loops[position]].parts[0].text);
        }
        return "order the loops " + support::join(variables, ", ") + " from the outside in";
    }

    Proposal attempt(std::size_t top, const std::vector<Order>& orders) const
    {
        const std::vector<Index> loops(m_loops.begin() + static_cast<std::ptrdiff_t>(top), m_loops.end());
        Proposal proposal = blank(loops[0], summary_of(loops, orders[0]));
        try {
            check_outer_directives(m_program, loops[0]);
            const Threads threads = threads_of(loops);
            const Dependences dependences(m_side_effects, loops);
            const auto legal = std::ranges::find_if(
                orders, [&](const Order& order) { return !dependences.obstacle_to(order, threads); });
            if (legal == orders.end()) {
                throw *dependences.obstacle_to(orders[0], threads);
            }
            proposal.rewrite.summary = summary_of(loops, *legal);
            proposal.edits = edits_for(loops, *legal);
        } catch (const IllegalRewrite& illegal) {
            proposal.illegal = illegal;
        }
        return proposal;
    }

    /// An `!$omp parallel do` stays where it is. Throws IllegalRewrite for other directives, and wherever it may matter
    /// which thread runs an iteration.
    Threads threads_of(const std::vector<Index>& loops) const
    {
        const Index directive = directive_before(m_program, loops[0]);
        if (directive == k_nowhere) {
            return {};
        }
        const std::string& text = m_program[directive].text;
        const bool is_plain = !m_program.has_threadprivate && text.starts_with("$omp") && directive + 1 == loops[0];
        const std::vector<std::string> words = words_in(text);
        const auto binds_order = [](const std::string& word) {
            return support::is_among(word, {"ordered", "simd", "linear", "firstprivate", "lastprivate"});
        };
        if (!is_plain || words.size() < 3 || words[1] != "parallel" || words[2] != "do" ||
            std::ranges::any_of(words, binds_order)) {
            throw IllegalRewrite{directive, "a directive governs the outer loop"};
        }
        Threads threads{std::ranges::count(words, "collapse") > 0 ? loops.size() : 1, listed_in(text, "private")};
        threads.own.merge(listed_in(text, "reduction"));
        check_shared_bounds(loops, text, threads);
        return threads;
    }

    /// The outer loop's bounds are evaluated before the threads start, so the clauses need not share their variables.
    void check_shared_bounds(const std::vector<Index>& loops, const std::string& clauses, const Threads& threads) const
    {
        const std::set<std::string> by_default = listed_in(clauses, "default");
        const std::set<std::string> shared = listed_in(clauses, "shared");
        const bool shares_all = by_default.empty() || by_default.contains("shared");
        for (const Index loop : loops) {
            const auto check = [&](const Expr& expr) {
                if (expr.is(Expr::Kind::name) && expr.symbol->role == Symbol::Role::variable &&
                    (threads.own.contains(expr.text) || (!shares_all && !shared.contains(expr.text)))) {
                    throw IllegalRewrite{loop,
                                         "the bounds use '" + expr.text + "', which the directive does not share"};
                }
            };
            std::ranges::for_each(std::span(m_program[loop].parts).subspan(1),
                                  [&](const Expr& bound) { walk(bound, check); });
        }
    }

    /// Nothing unless every loop has a name, and no name is split between lines.
    std::vector<Edit> name_edits(const std::vector<Index>& loops, const Order& order) const
    {
        std::vector<Edit> edits;
        bool is_possible = true;
        const auto rename = [&](Index index, std::size_t at) {
            const Statement& statement = m_program[index];
            const Statement& other = m_program[loops[order[at]]];
            const std::string& name = m_program[loops[at]].text;
            const std::size_t begin = index == loops[at] ? statement.span.begin : statement.span.end - name.size();
            const Span span{begin, begin + name.size()};
            is_possible = is_possible && !name.empty() && span.begin <= statement.span.end &&
                          support::to_lower(m_program.text(statement.file, span)) == name;
            edits.push_back(replacing(m_program, index, span)
                            << Span{other.span.begin, other.span.begin + other.text.size()});
        };
        for (std::size_t at = 0; at < loops.size(); ++at) {
            rename(loops[at], at);
            rename(m_program[loops[at]].end, at);
        }
        for (Index index = loops.back(); is_possible && index < m_program[loops.back()].end; ++index) {
            const Statement& jump = m_program[index];
            if (jump.is(Statement::Kind::cycle) && jump.target == loops.back() && !jump.text.empty()) {
                rename(index, loops.size() - 1);
            }
        }
        return is_possible ? edits : std::vector<Edit>();
    }

    /// Labels stay where they are. Names, and the comments beside `do` and `end do`, go with their loops.
    std::vector<Edit> edits_for(const std::vector<Index>& loops, const Order& order) const
    {
        std::vector<Edit> edits = name_edits(loops, order);
        const auto move_comments = [&](const std::vector<Index>& lines) {
            const auto is_alone = [&](Index line) {
                return m_program[line].span.begin != m_program[line].span.end && trailing_comment(m_program, line);
            };
            for (std::size_t at = 0; at < lines.size() && std::ranges::all_of(lines, is_alone); ++at) {
                edits.push_back(replacing(m_program, lines[at], *trailing_comment(m_program, lines[at]))
                                << *trailing_comment(m_program, lines[order[at]]));
            }
        };
        std::vector<Index> ends;
        for (std::size_t at = 0; at < loops.size(); ++at) {
            edits.push_back(replacing(m_program, loops[at], control_of(m_program[loops[at]]))
                            << control_of(m_program[loops[order[at]]]));
            ends.push_back(m_program[loops[at]].end);
        }
        move_comments(loops);
        move_comments(ends);
        return edits;
    }

    /// A refusal, if a loop further out would be the better innermost one.
    std::optional<Proposal> imperfect() const
    {
        const Index top = m_loops.front();
        const Index around = loop_around(m_program, top);
        for (Index outer = around; outer != k_nowhere && is_innermost(m_program, m_loops.back());
             outer = loop_around(m_program, outer)) {
            if (m_program[outer].is(Statement::Kind::loop) && cost_of(outer).beats(m_costs.back())) {
                const std::string& variable = m_program[outer].parts[0].text;
                Proposal proposal = blank(top, "make the loop over " + variable + " the innermost");
                proposal.rewrite.places = {m_program.place(outer, m_program[outer].end)};
                const Index between = around + 1 < top ? around + 1 : m_program[top].end + 1;
                proposal.illegal =
                    IllegalRewrite{between, "this stands between the loops over " + variable + " and " +
                                                m_program[top].parts[0].text + ", so they are not perfectly nested"};
                return proposal;
            }
        }
        return std::nullopt;
    }

    SideEffects& m_side_effects;
    const Program& m_program;
    std::span<const ArrayAccess> m_array_accesses;
    const Layouts& m_layouts;
    std::vector<Index> m_loops;
    std::vector<LoopCost> m_costs;
};

} // namespace

Index perfect_parent(const Program& program, Index loop)
{
    const Index parent = program[loop].parent;
    if (!program[loop].is(Statement::Kind::loop) || parent == k_nowhere || parent + 1 != loop ||
        !program[parent].is(Statement::Kind::loop)) {
        return k_nowhere;
    }
    const Index next = program[loop].end + 1;
    return next + (program[next].keyword == "continue" ? 1 : 0) == program[parent].end ? parent : k_nowhere;
}

void check_outer_directives(const Program& program, Index loop)
{
    for (Index outer = perfect_parent(program, loop); outer != k_nowhere; outer = perfect_parent(program, outer)) {
        for (Index line = directive_before(program, outer); line < outer; ++line) {
            const auto reaches_in = [](const std::string& word) {
                return support::is_among(word, {"collapse", "ordered", "tile"});
            };
            if (std::ranges::any_of(words_in(program[line].text), reaches_in)) {
                throw IllegalRewrite{line, "a directive governs several loops of the nest"};
            }
        }
    }
}

Span control_of(const Statement& loop)
{
    return {loop.parts[0].span.begin, loop.span.end};
}

std::vector<Proposal> propose_interchanges(SideEffects& side_effects, const ArrayAccesses& array_accesses,
                                           const Layouts& layouts)
{
    const Program& program = side_effects.program();
    const auto is_permuted = [&](const ArrayAccess& array_access) {
        return layouts.contains(array_access.access.symbol);
    };
    std::vector<Proposal> proposals;
    for (Index loop = 0; loop < program.statements.size(); ++loop) {
        if (!program[loop].is(Statement::Kind::loop) || perfect_parent(program, loop + 1) == loop ||
            loop_around(program, loop) == k_nowhere ||
            (!layouts.empty() && std::ranges::none_of(array_accesses.in(loop), is_permuted))) {
            continue;
        }
        if (auto proposal = Nest(side_effects, array_accesses.in(loop), layouts, loop).propose()) {
            proposals.push_back(std::move(*proposal));
        }
    }
    return proposals;
}

} // namespace lamarck::tools::fortran
