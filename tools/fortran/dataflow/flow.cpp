#include "tools/fortran/dataflow/flow.hpp"

#include "support/text.hpp"
#include "tools/fortran/symbols/polynomial.hpp"

#include <algorithm>
#include <unordered_set>

namespace lamarck::tools::fortran {

namespace {

/// Where control goes when a statement is over. The end of a branch leads to the end of its construct.
Index following(const Program& program, Index index)
{
    const Statement& next = program[index + 1];
    return next.is(Statement::Kind::branch) ? program[next.parent].end : index + 1;
}

/// What an OpenMP construct writes may be a private copy, so the old value may also come out behind it.
void add_bypasses(const Program& program, Index directive, std::vector<Index>& paths)
{
    if (program[directive + 1].is_loop()) {
        paths.push_back(following(program, program[directive + 1].end));
    }
    for (Index index = directive + 1; index < program[directive].scope->routine->body_end; ++index) {
        const Statement& line = program[index];
        if (line.keyword == "!" && line.text.starts_with("$omp") && support::contains(line.text, "end")) {
            paths.push_back(index);
            return;
        }
    }
}

/// True if evaluating this part of a bound, its own parts aside, may fail.
bool may_fail(const Expr& expr)
{
    const auto is_number = [](const Expr& part) {
        return part.is(Expr::Kind::literal) || polynomial_of(part).constant().has_value();
    };
    if (expr.is(Expr::Kind::call)) {
        return expr.symbol->role != Symbol::Role::intrinsic ||
               (support::is_among(expr.text, {"mod", "modulo"}) && !is_number(expr.children.back()));
    }
    if (expr.is(Expr::Kind::element)) {
        const auto is_fixed = [&](const Expr& bound) {
            return is_number(bound.is(Expr::Kind::range) ? bound.children[1] : bound);
        };
        return expr.symbol->bounds == nullptr || !std::ranges::all_of(expr.symbol->bounds->children, is_fixed) ||
               !std::ranges::all_of(expr.arguments(), is_number);
    }
    return expr.is(Expr::Kind::substring);
}

void add_successors(const Program& program, Index index, std::vector<Index>& paths)
{
    using enum Statement::Kind;
    const Statement& statement = program[index];
    const Scope& routine = *statement.scope->routine;
    for (Index other = routine.body; may_jump(statement) && other <= routine.last; ++other) {
        if (!program[other].label.empty()) {
            paths.push_back(std::min(other, routine.body_end));
        }
    }
    if (statement.is(directive) && statement.text.starts_with("$omp")) {
        add_bypasses(program, index, paths);
    }
    if (statement.is(leave)) {
        paths.push_back(routine.body_end);
    } else if (statement.is(exit) || statement.is(cycle)) {
        const Index last = program[statement.target].end;
        paths.push_back(statement.is(exit) ? following(program, last) : last);
    } else if (statement.is(end) && program[statement.parent].is(open_loop)) {
        paths.push_back(statement.parent);
    } else {
        paths.push_back(following(program, index));
        if (statement.is(end) && program[statement.parent].is(loop)) {
            paths.push_back(statement.parent + 1);
        } else if (statement.is_loop()) {
            paths.push_back(following(program, statement.end));
        } else if ((statement.is(choice) || statement.is(branch)) && statement.keyword != "else") {
            paths.push_back(statement.target);
        }
    }
}

} // namespace

bool may_jump(const Statement& statement)
{
    if (statement.is(Statement::Kind::input_output)) {
        return std::ranges::any_of(statement.parts[0].children, [](const Expr& control) {
            return control.is(Expr::Kind::keyword) && support::is_among(control.text, {"err", "end", "eor"});
        });
    }
    return statement.is(Statement::Kind::go_to) || statement.is(Statement::Kind::unknown);
}

Index directive_before(const Program& program, Index statement)
{
    Index found = k_nowhere;
    for (Index index = statement; index > 0 && program[index - 1].is(Statement::Kind::directive); --index) {
        const Statement& line = program[index - 1];
        const std::vector<std::string> words = words_in(line.text);
        if (words.size() > 1 && words[1].starts_with("end") && line.keyword == "!") {
            break;
        }
        // A line of conditional code is a statement like any other, unless it is continued.
        const bool is_code = line.text.starts_with("$ ") && !support::contains(line.text, "&");
        found = (line.keyword == "!" && !is_code) || support::contains(line.text, "pragma") ? index - 1 : found;
    }
    return found;
}

void check_early_bounds(const Program& program, std::span<const Index> loops)
{
    // What the nest evaluates in any case.
    std::set<const Symbol*> present;
    std::set<std::string> values;
    std::set<std::string> steps;
    bool is_reached = true;
    for (const Index loop : loops) {
        const auto refuse = [&](const std::string& what) {
            throw IllegalRewrite{loop, what + " when the loop around this one is empty"};
        };
        const auto check = [&](const Expr& expr) {
            const Symbol* symbol = expr.symbol;
            if (is_reached) {
                present.insert(symbol);
                values.insert(may_fail(expr) ? polynomial_of(expr).key() : "");
            } else if (expr.op == "/" && !expr.is(Expr::Kind::literal) && !polynomial_of(expr).constant()) {
                refuse("the bounds may divide by zero");
            } else if (symbol != nullptr && !present.contains(symbol) &&
                       (symbol->is_optional || symbol->is_allocatable || symbol->is_pointer)) {
                refuse("'" + symbol->name + "' may not exist");
            } else if (may_fail(expr) && !values.contains(polynomial_of(expr).key())) {
                refuse(support::in_quotes(program.text(program[loop].file, expr.span)) + " may fail");
            }
        };
        std::ranges::for_each(std::span(program[loop].parts).subspan(1),
                              [&](const Expr& bound) { walk(bound, check); });
        const Polynomial step = step_of(program[loop]);
        if (!step.constant() && steps.insert(step.key()).second && !is_reached) {
            refuse("the step may be zero");
        }
        is_reached = is_reached && trips_of(program[loop].parts).value_or(0) > 0;
    }
}

Reach reach(SideEffects& side_effects, const Symbol& variable, Index from, Index goal)
{
    const Program& program = side_effects.program();
    const Scope& routine = *program[from].scope->routine;
    Reach found;
    std::unordered_set<Index> seen;
    for (std::vector<Index> paths{from}; !paths.empty() && found.read == k_nowhere;) {
        const Index index = paths.back();
        paths.pop_back();
        if (index == goal || index >= routine.body_end) {
            found.is_at_goal = true;
        } else if (seen.insert(index).second) {
            const Effects& effects = side_effects.of(index);
            found.read = effects.reads(variable) ? index : k_nowhere;
            const bool is_certain =
                program[index].region == (goal != k_nowhere ? program[goal].region : routine.region);
            const auto defines = [&](const Access& access) {
                return access.symbol == &variable && access.is_definition;
            };
            if (!is_certain || std::ranges::none_of(effects.accesses, defines)) {
                add_successors(program, index, paths);
            }
            if (!is_certain) {
                paths.push_back(index + 1);
            }
        }
    }
    return found;
}

std::optional<IllegalRewrite> use_after(SideEffects& side_effects, const Symbol& variable, Index opening)
{
    const Program& program = side_effects.program();
    const Scope& routine = *program[opening].scope->routine;
    const auto used = [&](Index where) {
        return IllegalRewrite{where, "'" + variable.name + "' may be used after the loop"};
    };
    if (variable.escape) {
        return variable.escape;
    }
    if (variable.is_dummy || variable.is_result || variable.is_target || variable.is_pointer ||
        variable.role != Symbol::Role::variable) {
        return used(opening);
    }
    // A variable that is only ever read as the counter of a loop carries nothing out of one.
    const std::vector<Index>& readers = side_effects.free_readers_of(variable);
    if (readers.empty()) {
        return std::nullopt;
    }
    // The search below stays within this routine.
    if (readers.front() < routine.first || readers.back() >= routine.body_end) {
        return used(readers.front() < routine.first ? readers.front() : readers.back());
    }
    const Reach after = reach(side_effects, variable, following(program, program[opening].end), k_nowhere);
    if (after.read != k_nowhere) {
        return used(after.read);
    }
    const bool outlives = is_static(variable) || variable.scope->routine != &routine;
    const Index again =
        outlives && after.is_at_goal ? reach(side_effects, variable, routine.body, k_nowhere).read : k_nowhere;
    return again != k_nowhere ? std::optional(used(again)) : std::nullopt;
}

} // namespace lamarck::tools::fortran
