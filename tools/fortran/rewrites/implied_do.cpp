#include "tools/fortran/dataflow/flow.hpp"
#include "tools/fortran/output/merging.hpp"
#include "tools/fortran/output/units.hpp"
#include "tools/fortran/rewrites/proposal.hpp"

#include <algorithm>
#include <utility>

namespace lamarck::tools::fortran {

namespace {

/// A loop that holds only writes, with as many of the loops around it as can go into the implied do.
class WriteNest {
public:
    WriteNest(SideEffects& side_effects, Index innermost)
        : m_side_effects(side_effects), m_program(side_effects.program())
    {
        for (Index index = innermost + 1; index < m_program[innermost].end; ++index) {
            if (is_external_write(m_program[index])) {
                m_writes.emplace_back(index, merging_of(side_effects, index));
            } else if (m_program[index].keyword != "continue") {
                throw IllegalRewrite{index, "the loop does more than write"};
            }
        }
        check_units();
        add_loop(innermost);
        try {
            for (Index outer = innermost; (outer = perfect_parent(m_program, outer)) != k_nowhere;) {
                add_loop(outer);
            }
        } catch (const IllegalRewrite&) {
            // That loop stays, around the new write.
        }
        // Loops that end at one label cannot be separated.
        const Statement& next = m_program[m_program[top()].end + 1];
        if (next.is(Statement::Kind::end) && next.span.begin == next.span.end) {
            throw IllegalRewrite{top(), "the loop shares its last statement with the loop around it"};
        }
    }

    Index top() const { return m_loops.back(); }

    Edit edit() const
    {
        const Index last = m_program[top()].end;
        const std::string line = "\n" + indent_of(m_program, top());
        Edit edit = replacing(m_program, top(), {m_program[top()].span.begin, m_program[last].span.end});
        for (Index index = top(); index < last; ++index) {
            const Statement& statement = m_program[index];
            // The parts that are copied bring their comments along.
            if (statement.is(Statement::Kind::loop)) {
                keep_comments(m_program, edit, {statement.span.begin, control_of(statement).begin}, line);
            } else if (statement.is(Statement::Kind::input_output)) {
                keep_comments(m_program, edit, {statement.parts[0].span.end, statement.parts[1].span.begin}, line);
            }
            keep_comments(m_program, edit, {statement.span.end, m_program[index + 1].span.begin}, line);
        }
        for (const auto& [write, merging] : m_writes) {
            edit << (write == m_writes[0].first ? "" : line);
            add_guard(edit);
            add_write(edit, m_program[write], merging);
        }
        return edit;
    }

private:
    /// Several writes must go to different files, since their output is no longer interleaved.
    void check_units() const
    {
        for (std::size_t one = 0; m_writes.size() > 1 && one < m_writes.size(); ++one) {
            const Expr* unit = unit_of(m_program[m_writes[one].first]);
            const bool is_file =
                unit != nullptr && !unit->is(Expr::Kind::star) && polynomial_of(*unit).constant().value_or(7) > 6;
            const auto differs = [&](const auto& other) {
                return (polynomial_of(*unit) - polynomial_of(*unit_of(m_program[other.first])))
                           .constant()
                           .value_or(0) != 0;
            };
            if (!is_file ||
                !std::all_of(m_writes.begin(), m_writes.begin() + static_cast<std::ptrdiff_t>(one), differs)) {
                throw IllegalRewrite{m_writes[one].first,
                                     "the writes of this loop take turns, and may go to the same file"};
            }
        }
    }

    void add_loop(Index loop)
    {
        const Statement& statement = m_program[loop];
        const Symbol& variable = *statement.parts[0].symbol;
        if (const Index directive = directive_before(m_program, loop); directive != k_nowhere) {
            throw IllegalRewrite{directive, "a directive governs the loop"};
        }
        check_outer_directives(m_program, loop);
        if (const auto& obstacle = m_side_effects.of(loop).obstacle; obstacle || !statement.label.empty()) {
            throw obstacle.value_or(IllegalRewrite{loop, "the loop has a label"});
        }
        if (m_program[statement.end].file != statement.file || m_program[m_writes[0].first].file != statement.file) {
            throw IllegalRewrite{loop, "the loop is spread over several files"};
        }
        std::vector<Index> loops = m_loops;
        loops.push_back(loop);
        for (const Index inner : loops) {
            std::for_each(m_program[inner].parts.begin() + 1, m_program[inner].parts.end(),
                          [&](const Expr& bound) { check_invariant(inner, bound, loops, false); });
        }
        for (const auto& [write, merging] : m_writes) {
            for (const Expr& part : m_program[write].parts) {
                check_invariant(write, part, loops, &part != m_program[write].parts.data());
            }
        }
        check_early_bounds(m_program, std::vector<Index>(loops.rbegin(), loops.rend()));
        if (auto use = use_after(m_side_effects, variable, loop)) {
            use->reason += ", and an implied do need not set it";
            throw std::move(*use);
        }
        m_loops = std::move(loops);
    }

    /// Throws unless the part changes nothing but the variables of its own implied dos. Only an item may name a loop's
    /// variable.
    void check_invariant(Index index, const Expr& part, const std::vector<Index>& loops, bool is_item) const
    {
        const Effects effects = m_side_effects.of(index, part);
        if (effects.obstacle) {
            throw IllegalRewrite(*effects.obstacle);
        }
        for (const Access& access : effects.accesses) {
            const bool is_counter = std::ranges::any_of(
                loops, [&](Index loop) { return m_program[loop].parts[0].symbol == access.symbol; });
            if (is_counter && (!is_item || access.reference == nullptr || access.is_write)) {
                throw IllegalRewrite{index, "more than the items depends on '" + access.symbol->name + "'"};
            }
            if (access.is_write &&
                (!is_item || !is_own_counter(part, access) || use_after(m_side_effects, *access.symbol, loops.back()) ||
                 is_read(*access.symbol, loops.back()))) {
                throw IllegalRewrite{index, "this changes '" + access.symbol->name + "'"};
            }
        }
    }

    static bool is_own_counter(const Expr& item, const Access& access)
    {
        bool is_found = false;
        walk(item, [&](const Expr& part) {
            is_found = is_found || (part.is(Expr::Kind::implied_do) && access.reference == part.children.data());
        });
        return is_found;
    }

    bool is_read(const Symbol& variable, Index loop) const
    {
        return reach(m_side_effects, variable, loop, m_program[loop].end).read != k_nowhere;
    }

    /// A write without items would still need its unit, and with a format it would write a line.
    void add_guard(Edit& edit) const
    {
        const std::string opening = in_style_of(m_program, top(), "if (");
        std::string joint = opening;
        for (auto loop = m_loops.rbegin(); loop != m_loops.rend(); ++loop) {
            const auto& parts = m_program[*loop].parts;
            if (trips_of(parts).value_or(0) > 0) {
                continue;
            }
            edit << std::exchange(joint, in_style_of(m_program, top(), " .and. "));
            if (const auto step = step_of(m_program[*loop]).constant()) {
                edit << parts[2].span << (*step > 0 ? " >= " : " <= ") << parts[1].span;
            } else {
                edit << "(" << parts[2].span << " - (" << parts[1].span << ") + (" << parts[3].span << ")) / ("
                     << parts[3].span << ") > 0";
            }
        }
        edit << (joint == opening ? "" : ") ");
    }

    void add_write(Edit& edit, const Statement& write, const Merging& merging) const
    {
        const Span head{write.span.begin, write.parts[0].span.end};
        if (merging.new_format.empty()) {
            edit << head;
        } else {
            edit << Span{head.begin, merging.format->span.begin} << merging.new_format
                 << Span{merging.format->span.end, head.end};
        }
        edit << (write.keyword == "print" ? ", " : " ") << std::string(m_loops.size(), '(')
             << Span{write.parts[1].span.begin, write.span.end};
        for (const Index loop : m_loops) {
            edit << ", " << control_of(m_program[loop]) << ")";
        }
    }

    SideEffects& m_side_effects;
    const Program& m_program;
    std::vector<std::pair<Index, Merging>> m_writes;
    /// From the inside out.
    std::vector<Index> m_loops;
};

} // namespace

std::vector<Proposal> propose_implied_dos(SideEffects& side_effects)
{
    const Program& program = side_effects.program();
    std::set<Index> loops;
    for (Index index = 0; index < program.statements.size(); ++index) {
        if (const Index loop = is_external_write(program[index]) ? loop_around(program, index) : k_nowhere;
            loop != k_nowhere) {
            loops.insert(loop);
        }
    }
    std::vector<Proposal> proposals;
    for (Index loop : loops) {
        if (!is_innermost(program, loop)) {
            continue;
        }
        Proposal& proposal = proposals.emplace_back();
        try {
            if (!program[loop].is(Statement::Kind::loop)) {
                throw IllegalRewrite{loop, "only a loop that counts can become an implied do"};
            }
            const WriteNest nest(side_effects, loop);
            proposal.edits.push_back(nest.edit());
            loop = nest.top();
        } catch (const IllegalRewrite& illegal) {
            proposal.illegal = illegal;
        }
        proposal.rewrite = {name_at(program, "implied_do", loop),
                            RewriteKind::implied_do,
                            "write it all at once, with an implied do",
                            {program.place(loop, program[loop].end)}};
    }
    return proposals;
}

} // namespace lamarck::tools::fortran
