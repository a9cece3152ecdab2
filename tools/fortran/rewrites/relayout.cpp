#include "tools/fortran/rewrites/relayout.hpp"

#include "support/text.hpp"
#include "tools/fortran/dataflow/aliasing.hpp"
#include "tools/fortran/dataflow/sections.hpp"
#include "tools/fortran/symbols/intrinsics.hpp"
#include "tools/fortran/symbols/typing.hpp"

#include <algorithm>

namespace lamarck::tools::fortran {

namespace {

/// Adds a list in its new order. The commas, blanks and line breaks stay where they are.
Edit with_list(Edit edit, std::span<const Expr> list, const Order& order)
{
    for (std::size_t at = 0; at < list.size(); ++at) {
        edit << list[order[at]].span;
        if (at + 1 < list.size()) {
            edit << Span{list[at].span.end, list[at + 1].span.begin};
        }
    }
    return edit;
}

Edit reordering(const Program& program, Index statement, std::span<const Expr> list, const Order& order)
{
    return with_list(replacing(program, statement, {list.front().span.begin, list.back().span.end}), list, order);
}

bool is_elementwise(const Expr& expr)
{
    return (expr.is(Expr::Kind::operation) && expr.type != Type::unknown) || expr.is(Expr::Kind::parentheses) ||
           expr.is(Expr::Kind::keyword) || calls_intrinsic(expr, Intrinsic::Kind::elemental);
}

/// True for a reduction whose result cannot tell the order of the elements. The largest real can, by the sign of zero.
bool ignores_order(const Expr& call)
{
    if (!calls_intrinsic(call, Intrinsic::Kind::reduction) || call.arguments().size() != 1) {
        return false;
    }
    const Expr& operand = call.arguments()[0];
    const bool is_magnitude = calls_intrinsic(operand, Intrinsic::Kind::elemental) && operand.text == "abs";
    return operand.type == Type::integer || operand.type == Type::logical ||
           (is_magnitude && call.text.ends_with("val"));
}

bool is_matrix_product(const Expr* expr)
{
    return expr->is(Expr::Kind::call) && expr->text == "matmul";
}

bool is_section_subscript(const Expr& subscript)
{
    return subscript.is(Expr::Kind::range) || subscript.rank != 0;
}

} // namespace

void Relayout::refuse(const std::string& reason) const
{
    throw IllegalRewrite{m_index, "'" + m_array->name + "' " + reason};
}

void Relayout::start_from(const Symbol& array)
{
    link(array);
    for (std::size_t next = 0; next < m_arrays.size(); ++next) {
        m_array = m_arrays[next];
        m_index = m_array->declaration;
        check_declaration(*m_array);
        if (m_array->is_dummy && !m_array->scope->is_interface_body()) {
            follow_calls(*m_array);
        }
        for (const Index index : m_array->mentions) {
            m_index = index;
            std::ranges::for_each(m_program[index].parts, [this](const Expr& part) { search(part); });
        }
    }
}

void Relayout::link(const Symbol& array)
{
    if (m_known.insert(&array).second) {
        m_arrays.push_back(&array);
    }
}

void Relayout::link(const Expr& array)
{
    const Expr& name = array.is(Expr::Kind::element) ? array.children[0] : array;
    if (!name.is(Expr::Kind::name) || name.symbol->role != Symbol::Role::variable ||
        name.rank != static_cast<int>(m_order.size())) {
        const std::string_view text = m_program.text(m_program[m_index].file, array.span);
        refuse("must keep the layout of '" + std::string(text.substr(0, 40)) + "', which cannot be reordered with it");
    }
    link(*name.symbol);
}

void Relayout::check_declaration(const Symbol& array) const
{
    if (array.uncertainty || array.escape) {
        throw IllegalRewrite(array.uncertainty ? *array.uncertainty : *array.escape);
    }
    if (array.is_pointer || array.is_target) {
        refuse(array.is_pointer ? "is a pointer" : "is a target, so pointers may reach it");
    }
    if (array.bounds == nullptr || array.rank != static_cast<int>(m_order.size()) || array.is_result) {
        refuse("must keep its shape");
    }
    if (array.type == Type::derived || array.type == Type::character) {
        refuse("has elements with parts of their own");
    }
    const Expr& last = array.bounds->children.back();
    if (last.is(Expr::Kind::star) || (last.is(Expr::Kind::range) && last.children[1].is(Expr::Kind::star))) {
        refuse("has an assumed size");
    }
    if (array.initial != nullptr && array.initial->rank != 0) {
        refuse("has initial values in storage order");
    }
}

void Relayout::follow_calls(const Symbol& dummy)
{
    const Scope& routine = *dummy.scope;
    if (routine.escape) {
        throw IllegalRewrite(*routine.escape);
    }
    if (routine.calls.empty()) {
        refuse("is an argument, and no call of '" + routine.name + "' was found");
    }
    const std::size_t position = std::ranges::find(routine.dummies, &dummy) - routine.dummies.begin();
    for (const Scope* interface : routine.interfaces) {
        if (interface->dummies.size() != routine.dummies.size() || interface->escape) {
            refuse("is an argument of a routine whose interface differs");
        }
        link(*interface->dummies[position]);
    }
    for (const Call& call : routine.calls) {
        m_index = call.statement;
        if (const Expr* actual = actual_for(*call.expr, routine, position)) {
            if (!actual->is(Expr::Kind::name)) {
                refuse("gets something other than a whole array in this call");
            }
            link(*actual);
            check_shapes(dummy, *actual, call);
        }
    }
}

/// A dummy of explicit shape takes the storage as it comes, so its extents must be the caller's.
void Relayout::check_shapes(const Symbol& dummy, const Expr& actual, const Call& call) const
{
    const Scope& routine = *dummy.scope;
    Bindings bindings;
    for (std::size_t position = 0; position < routine.dummies.size(); ++position) {
        const Expr* value = actual_for(*call.expr, routine, position);
        const bool is_size = value != nullptr && calls_intrinsic(*value, Intrinsic::Kind::inquiry) &&
                             value->text == "size" && value->children.size() == 3 &&
                             value->children[1].is(Expr::Kind::name) && value->children[1].symbol == actual.symbol;
        if (value != nullptr) {
            bindings[routine.dummies[position]] =
                is_size ? Polynomial(polynomial_of(value->children[2].value()).key(), {}) : polynomial_of(*value);
        }
    }
    const auto seen = extents_in(dummy.bounds->children, bindings);
    const auto given = seen ? extents_of(m_side_effects, *actual.symbol) : std::nullopt;
    for (std::size_t dimension = 0; seen && dimension < seen->size(); ++dimension) {
        const Polynomial& count = (*seen)[dimension].count;
        const Polynomial size(Polynomial(static_cast<long long>(dimension) + 1).key(), {});
        if ((count - size).constant() != 0 && (!given || (count - (*given)[dimension].count).constant() != 0)) {
            refuse("is not known to have the same extents as '" + actual.text + "' in this call");
        }
    }
}

void Relayout::search(const Expr& expr)
{
    const bool is_element = expr.is(Expr::Kind::element);
    if (expr.symbol == m_array && !expr.is(Expr::Kind::entity)) {
        if (!is_element && !expr.is(Expr::Kind::name)) {
            refuse("is used in a way that is not understood");
        }
        reference(expr);
    }
    m_path.push_back(&expr);
    for (const Expr& child : is_element&& expr.symbol == m_array ? expr.arguments() : std::span(expr.children)) {
        search(child);
    }
    m_path.pop_back();
}

/// The new order of the dimensions of an array's value. It is sorted if the value stays as it is.
Order Relayout::pattern_of(const Expr& array) const
{
    if (!array.is(Expr::Kind::element)) {
        return m_order;
    }
    const auto subscripts = array.arguments();
    Order pattern;
    for (const std::size_t dimension : m_order) {
        if (dimension < subscripts.size() && is_section_subscript(subscripts[dimension])) {
            pattern.push_back(std::ranges::count_if(subscripts.first(dimension), is_section_subscript));
        }
    }
    return pattern;
}

void Relayout::reference(const Expr& expr)
{
    if (expr.is(Expr::Kind::element)) {
        m_edits.push_back(reordering(m_program, m_index, expr.arguments(), m_order));
    }
    const std::size_t depth = m_path.size() - (!m_path.empty() && m_path.back()->is(Expr::Kind::keyword) ? 1 : 0);
    const Expr* user = depth > 0 ? m_path[depth - 1] : nullptr;
    const std::string& keyword = m_program[m_index].keyword;
    if (user == nullptr && keyword.ends_with("allocate") && (m_path.empty() || expr.rank != 0)) {
        allocation(expr);
    } else if (user != nullptr && user->is(Expr::Kind::call) &&
               (user->symbol->role != Symbol::Role::intrinsic || !intrinsic_named(user->symbol->name))) {
        argument(expr, *user);
    } else if (user != nullptr && calls_intrinsic(*user, Intrinsic::Kind::inquiry) && expr.is(Expr::Kind::name)) {
        inquiry(expr, *user);
    } else if (expr.rank != 0 && std::ranges::any_of(m_path, is_matrix_product)) {
        refuse("is given to 'matmul', whose rounding depends on the layout");
    } else if (!std::ranges::is_sorted(pattern_of(expr))) {
        conform(expr);
    }
}

/// With an array as `source` or `mold`, all that the statement names must change together.
void Relayout::allocation(const Expr& expr)
{
    const auto& parts = m_program[m_index].parts;
    const Expr* model = find_argument(parts, "source");
    model = model != nullptr ? model : find_argument(parts, "mold");
    if (model == nullptr || model->rank == 0) {
        return;
    }
    if (!model->is(Expr::Kind::name)) {
        refuse(&expr == model ? "gives its shape to another array" : "takes its shape from an expression");
    }
    for (const Expr& part : parts) {
        if (!part.is(Expr::Kind::keyword) || &part.value() == model) {
            link(part.value());
        }
    }
}

void Relayout::inquiry(const Expr& array, const Expr& call)
{
    const Expr* dimension = find_argument(call.arguments(), "dim", 1);
    if (!support::is_among(call.text, {"size", "lbound", "ubound", "shape"}) ||
        (call.text == "size" && dimension == nullptr)) {
        return;
    }
    const bool is_literal = dimension != nullptr && dimension->is(Expr::Kind::literal) && call.text != "shape";
    const auto moved =
        std::ranges::find(m_order, is_literal ? polynomial_of(*dimension).constant().value_or(0) - 1 : -1);
    if (moved == m_order.end() || dimension == &array) {
        refuse("is asked for its '" + call.text + "' without a plain number as the dimension");
    }
    m_edits.push_back(replacing(m_program, m_index, dimension->span) << std::to_string(moved - m_order.begin() + 1));
}

void Relayout::argument(const Expr& actual, const Expr& call)
{
    const Scope* routine = call.symbol->role == Symbol::Role::procedure ? call.symbol->definition : nullptr;
    const bool is_builtin =
        routine == nullptr && call.symbol->scope == nullptr && call.symbol->role == Symbol::Role::procedure;
    const bool keeps_order = std::ranges::is_sorted(pattern_of(actual));
    if (is_builtin && call.text == "move_alloc") {
        std::ranges::for_each(call.arguments(), [this](const Expr& side) { link(side.value()); });
        return;
    }
    if (is_builtin && call.text == "random_number" && keeps_order) {
        return;
    }
    for (std::size_t position = 0; routine != nullptr && position < routine->dummies.size(); ++position) {
        const Symbol& dummy = *routine->dummies[position];
        if (actual_for(call, *routine, position) != &actual) {
            continue;
        }
        if (actual.is(Expr::Kind::name) && dummy.rank == actual.rank) {
            link(dummy);
            return;
        }
        const bool is_copied = actual.rank > 0 && dummy.rank == actual.rank && !dummy.is_target && !dummy.uncertainty;
        if (keeps_order && !dummy.escape && (dummy.rank == 0 || is_copied) && !depends_on_strides(m_program, dummy) &&
            (actual.rank == 0 || survives_copying(m_side_effects, *m_array, {m_index, &call}))) {
            return;
        }
    }
    refuse("is passed to '" + call.text + "', which may take its elements in storage order");
}

/// An array value whose elements change their order may only be combined with others that change alike.
void Relayout::conform(const Expr& expr)
{
    const Expr* whole = &expr;
    auto outer = m_path.rbegin();
    for (; outer != m_path.rend() && is_elementwise(**outer); ++outer) {
        whole = *outer;
    }
    const Statement& statement = m_program[m_index];
    const bool is_masked = statement.parent != k_nowhere && m_program[statement.parent].keyword == "where";
    if (outer != m_path.rend() && ignores_order(**outer)) {
        link_operands(*whole, pattern_of(expr));
    } else if (outer == m_path.rend() && statement.is(Statement::Kind::assignment) && !is_masked) {
        if (!is_plain_assignment(statement.parts[0], statement.parts[1], false) ||
            statement.parts[0].rank != expr.rank) {
            refuse("stands in an assignment that may be a call");
        }
        link_operands(statement.parts[0], pattern_of(expr));
        link_operands(statement.parts[1], pattern_of(expr));
    } else if (outer != m_path.rend() && (*outer)->is(Expr::Kind::call)) {
        refuse("is given to '" + (*outer)->text + "', whose result may depend on the order of the elements");
    } else {
        refuse(statement.is(Statement::Kind::input_output) ? "is read or written in storage order"
                                                           : "is used as a whole");
    }
}

void Relayout::link_operands(const Expr& expr, const Order& pattern)
{
    if (expr.rank == 0) {
        return;
    }
    if (is_elementwise(expr)) {
        for (const Expr& operand : expr.is(Expr::Kind::call) ? expr.arguments() : std::span(expr.children)) {
            link_operands(operand, pattern);
        }
        return;
    }
    link(expr);
    if (expr.rank == k_unknown_rank || pattern_of(expr) != pattern) {
        refuse("meets a section of '" + expr.text + "' whose dimensions may change differently");
    }
}

std::vector<Edit> declaration_edits(const Program& program, const std::vector<const Symbol*>& arrays,
                                    const Order& order)
{
    const std::set<const Symbol*> all(arrays.begin(), arrays.end());
    std::set<const Expr*> done;
    std::vector<Edit> edits;
    for (const Symbol* array : arrays) {
        const auto& bounds = array->bounds->children;
        const auto stays = [&](const Expr& part) {
            return part.is(Expr::Kind::entity) && part.symbol->bounds == array->bounds && !all.contains(part.symbol);
        };
        const auto is_colon = [](const Expr& bound) {
            return bound.is(Expr::Kind::range) && bound.span.end == bound.span.begin + 1;
        };
        if (std::ranges::all_of(bounds, is_colon)) {
            continue;
        }
        if (std::ranges::any_of(program[array->declaration].parts, stays)) {
            // Bounds of its own override the `dimension` that it shares with others.
            const std::size_t at = array->entity->span.end;
            edits.push_back(with_list(replacing(program, array->declaration, {at, at}) << "(", bounds, order) << ")");
        } else if (done.insert(array->bounds).second) {
            edits.push_back(reordering(program, array->declaration, bounds, order));
        }
    }
    return edits;
}

} // namespace lamarck::tools::fortran
