#include "tools/fortran/symbols/typing.hpp"

#include "support/text.hpp"
#include "tools/fortran/symbols/intrinsics.hpp"

#include <algorithm>

namespace lamarck::tools::fortran {

namespace {

bool is_numeric(Type type)
{
    return type == Type::integer || type == Type::real || type == Type::complex;
}

bool are_alike(Type left, Type right)
{
    return is_numeric(left) ? is_numeric(right) : left == right && (left == Type::logical || left == Type::character);
}

int highest_rank(std::span<const Expr> operands)
{
    int rank = 0;
    for (const Expr& operand : operands) {
        rank = rank == k_unknown_rank || operand.rank == k_unknown_rank ? k_unknown_rank : std::max(rank, operand.rank);
    }
    return rank;
}

Type operation_type(const Expr& expr)
{
    const std::string& op = expr.children.back().op;
    Type type = expr.children[0].type;
    for (const Expr& operand : expr.children) {
        if (!are_alike(type, operand.type)) {
            return Type::unknown;
        }
        type = std::max(type, operand.type);
    }
    if (support::is_among(op, {"+", "-", "*", "/", "**"})) {
        return is_numeric(type) ? type : Type::unknown;
    }
    if (support::is_among(op, {"==", "/=", "<", "<=", ">", ">="})) {
        const bool is_defined = type != Type::logical && (type != Type::complex || op == "==" || op == "/=");
        return is_defined ? Type::logical : Type::unknown;
    }
    if (op == "//") {
        return type == Type::character ? type : Type::unknown;
    }
    const bool is_logic =
        support::is_among(op, {".and.", ".or.", ".eqv.", ".neqv."}) || (op == ".not." && expr.children.size() == 1);
    return is_logic && type == Type::logical ? type : Type::unknown;
}

void infer_operation(Expr& expr, bool overloads_operators)
{
    expr.type = operation_type(expr);
    expr.rank = highest_rank(expr.children);
    const auto conforms = [&](const Expr& operand) { return operand.rank == 0 || operand.rank == expr.rank; };
    if (overloads_operators && (expr.rank == k_unknown_rank || !std::ranges::all_of(expr.children, conforms))) {
        expr.type = Type::unknown;
    }
}

void infer_intrinsic(Expr& call, const Intrinsic& intrinsic)
{
    const auto arguments = call.arguments();
    call.type = intrinsic.result != Type::unknown || arguments.empty() ? intrinsic.result : arguments[0].type;
    if (call.type == Type::complex && call.symbol->name == "abs") {
        call.type = Type::real;
    }
    // These have the type of their widest argument.
    for (std::size_t at = 1;
         at < arguments.size() && support::is_among(call.symbol->name, {"max", "min", "mod", "dot_product", "matmul"});
         ++at) {
        call.type = are_alike(call.type, arguments[at].type) ? std::max(call.type, arguments[at].type) : Type::unknown;
    }
    const bool is_alone = arguments.size() == 1;
    const bool gives_bounds = call.symbol->name == "shape" || (call.symbol->name.ends_with("bound") && is_alone);
    switch (intrinsic.kind) {
    case Intrinsic::Kind::elemental:
        call.rank = highest_rank(arguments);
        break;
    case Intrinsic::Kind::inquiry:
        call.rank = gives_bounds ? 1 : 0;
        break;
    case Intrinsic::Kind::reduction:
        call.rank = is_alone || (!arguments.empty() && arguments[0].rank == 1) ? 0 : k_unknown_rank;
        break;
    default:
        call.rank = intrinsic.kind == Intrinsic::Kind::scalar ? 0 : k_unknown_rank;
    }
}

void infer_call(Expr& call)
{
    const Scope* body = call.symbol->role == Symbol::Role::procedure ? call.symbol->definition : nullptr;
    const auto intrinsic =
        call.symbol->role == Symbol::Role::intrinsic ? intrinsic_named(call.symbol->name) : std::nullopt;
    call.rank = k_unknown_rank;
    if (intrinsic) {
        infer_intrinsic(call, *intrinsic);
    } else if (body != nullptr && body->result != nullptr) {
        call.type = body->result->type;
        call.rank = body->is_elemental ? highest_rank(call.arguments()) : body->result->rank;
    }
}

void infer_element(Expr& element)
{
    const Expr& base = element.children[0];
    element.rank = base.is(Expr::Kind::component) ? base.children[0].rank : 0;
    for (const Expr& subscript : element.arguments()) {
        const int rank = subscript.is(Expr::Kind::range) ? 1 : subscript.rank;
        element.rank = element.rank == k_unknown_rank || rank == k_unknown_rank ? k_unknown_rank : element.rank + rank;
    }
}

} // namespace

void infer_type(Expr& expr, bool overloads_operators)
{
    using enum Expr::Kind;
    if (expr.is(name) || expr.is(component) || expr.is(element)) {
        expr.type = expr.symbol->role == Symbol::Role::library ? Type::integer : expr.symbol->type;
        expr.rank = expr.symbol->role == Symbol::Role::unknown ? k_unknown_rank : expr.symbol->rank;
    }
    if (expr.is(component) && expr.rank == 0) {
        expr.rank = expr.children[0].rank;
    } else if (expr.is(element)) {
        infer_element(expr);
    } else if (expr.is(substring) || expr.is(parentheses) || expr.is(keyword)) {
        expr.type = expr.children[0].type;
        expr.rank = expr.children[0].rank;
    } else if (expr.is(call)) {
        infer_call(expr);
    } else if (expr.is(operation)) {
        infer_operation(expr, overloads_operators);
    } else if (expr.is(implied_do) || (expr.is(list) && expr.rank == 1 && !expr.children.empty())) {
        expr.type = expr.children.back().type;
        expr.rank = 1;
    }
}

bool is_plain_assignment(const Expr& target, const Expr& value, bool overloads_operators)
{
    const bool conforms = value.rank == 0 || (value.rank == target.rank && value.rank != k_unknown_rank);
    return are_alike(target.type, value.type) && (conforms || !overloads_operators);
}

const Expr* root_of(const Expr& expr)
{
    const Expr* part = &expr;
    while (part->is(Expr::Kind::element) || part->is(Expr::Kind::substring) || part->is(Expr::Kind::component)) {
        part = part->children.data();
    }
    return part->is(Expr::Kind::name) ? part : nullptr;
}

bool repeats_an_array(const Expr& call)
{
    std::set<const Symbol*> seen;
    return std::ranges::any_of(call.arguments(), [&](const Expr& argument) {
        const Expr* root = root_of(argument.value());
        return root != nullptr && argument.rank != 0 && !seen.insert(root->symbol).second;
    });
}

bool passes_pointer(const Expr& designator)
{
    return designator.symbol->is_pointer ||
           (!designator.is(Expr::Kind::name) && passes_pointer(designator.children[0]));
}

} // namespace lamarck::tools::fortran
