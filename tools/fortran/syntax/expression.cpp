#include "tools/fortran/syntax/expression.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace lamarck::tools::fortran {

namespace {

constexpr int k_deepest_expression = 150;

enum Level { no_operator, defined, equivalence, disjunction, conjunction, relation, joining, sum, product, power };

Expr wrapped(Expr::Kind kind, Expr child)
{
    Expr expr{.kind = kind};
    expr.children.push_back(std::move(child));
    return expr;
}

} // namespace

const Expr* find_argument(std::span<const Expr> arguments, std::string_view keyword, std::size_t position)
{
    for (const Expr& argument : arguments) {
        if (argument.is(Expr::Kind::keyword) && argument.text == keyword) {
            return &argument.value();
        }
    }
    return position < arguments.size() && !arguments[position].is(Expr::Kind::keyword) ? &arguments[position] : nullptr;
}

bool Cursor::sees(std::string_view text, std::size_t ahead) const
{
    const std::size_t at = m_at + ahead;
    return at < m_tokens->size() && (*m_tokens)[at].kind != Token::Kind::string && (*m_tokens)[at].text == text;
}

bool Cursor::sees(Token::Kind kind, std::size_t ahead) const
{
    return m_at + ahead < m_tokens->size() && (*m_tokens)[m_at + ahead].kind == kind;
}

bool Cursor::accept(std::string_view text)
{
    const bool is_there = sees(text);
    m_at += is_there ? 1 : 0;
    return is_there;
}

bool Cursor::accept(std::string_view first, std::string_view second)
{
    if (sees(first) && sees(second, 1)) {
        m_at += 2;
        return true;
    }
    return sees(Token::Kind::name) && (*m_tokens)[m_at].text.starts_with(first) &&
           accept(std::string(first).append(second));
}

void Cursor::expect(std::string_view text)
{
    if (!accept(text)) {
        throw UnknownSyntax{};
    }
}

void Cursor::expect_end() const
{
    if (!at_end()) {
        throw UnknownSyntax{};
    }
}

const Token& Cursor::take()
{
    if (at_end()) {
        throw UnknownSyntax{};
    }
    return (*m_tokens)[m_at++];
}

const Token& Cursor::take(Token::Kind kind)
{
    if (!sees(kind)) {
        throw UnknownSyntax{};
    }
    return take();
}

void Cursor::skip_group()
{
    int depth = 0;
    do {
        depth += sees("(") ? 1 : (sees(")") ? -1 : 0);
        ++m_at;
    } while (depth > 0 && !at_end());
}

bool Cursor::sees_assignment() const
{
    if (!sees(Token::Kind::name)) {
        return false;
    }
    Cursor ahead = *this;
    ahead.take();
    while (ahead.sees("(") || (ahead.sees("%") && ahead.sees(Token::Kind::name, 1))) {
        ahead.accept("%");
        ahead.skip_group();
    }
    return ahead.sees("=") || ahead.sees("=>");
}

std::size_t Cursor::begin() const
{
    return at_end() ? m_tokens->back().span.end : (*m_tokens)[m_at].span.begin;
}

Expr Cursor::finished(Expr expr, std::size_t from) const
{
    expr.span = {from, end()};
    return expr;
}

void Cursor::descend()
{
    if (++m_depth > k_deepest_expression) {
        throw UnknownSyntax{};
    }
}

int Cursor::operator_level() const
{
    if (!sees(Token::Kind::symbol)) {
        return no_operator;
    }
    const std::string& text = (*m_tokens)[m_at].text;
    if (text.size() > 2) {
        const int equivalent = support::is_among(text, {".eqv.", ".neqv.", ".xor."}) ? equivalence : defined;
        return text == ".and." ? conjunction : (text == ".or." ? disjunction : equivalent);
    }
    if (text == "+" || text == "-") {
        return sum;
    }
    if (text == "*" || (text == "/" && !sees(")", 1))) {
        return product;
    }
    if (support::is_among(text, {"==", "/=", "<", "<=", ">", ">="})) {
        return relation;
    }
    return text == "**" ? power : (text == "//" ? joining : no_operator);
}

Expr Cursor::expression()
{
    return operation(defined);
}

Expr Cursor::operation(int level)
{
    const int depth = m_depth;
    descend();
    const std::size_t from = begin();
    Expr left;
    if (operator_level() == sum || (operator_level() == defined && !sees(".true.") && !sees(".false."))) {
        const std::string& op = take().text;
        left = wrapped(Expr::Kind::operation, operation(op == ".not." ? relation : std::max<int>(level, product)));
        left.children[0].op = op;
        left = finished(std::move(left), from);
    } else {
        left = primary();
    }
    // A chain is one node, so that the depth of the tree does not grow with the length of a sum.
    for (int found = operator_level(); found >= level; found = operator_level()) {
        descend();
        left = wrapped(Expr::Kind::operation, std::move(left));
        while (operator_level() == found) {
            const std::string& op = take().text;
            left.children.push_back(operation(found + 1));
            left.children.back().op = op;
        }
        left = finished(std::move(left), from);
    }
    m_depth = depth;
    return left;
}

Expr Cursor::primary()
{
    const std::size_t from = begin();
    if (sees(Token::Kind::name) && sees(Token::Kind::string, 1)) {
        const Type type = support::is_among(take().text, {"b", "o", "z"}) ? Type::integer : Type::character;
        return finished({.kind = Expr::Kind::literal, .text = "'" + take().text, .type = type}, from);
    }
    if (sees(Token::Kind::name)) {
        return designator();
    }
    if (accept("[")) {
        return finished(constructor("]"), from);
    }
    if (accept("(")) {
        Expr expr = accept("/") ? constructor("/") : group();
        expect(")");
        return finished(std::move(expr), from);
    }
    const Token& token = take();
    Expr literal{.kind = Expr::Kind::literal, .text = token.text, .span = token.span};
    if (token.kind != Token::Kind::symbol) {
        const Type number = token.kind == Token::Kind::integer ? Type::integer : Type::real;
        literal.type = token.kind == Token::Kind::string ? Type::character : number;
    } else if (token.text == ".true." || token.text == ".false.") {
        literal.type = Type::logical;
    } else {
        throw UnknownSyntax{};
    }
    return literal;
}

Expr Cursor::designator()
{
    const Token& name = take();
    Expr expr{.kind = Expr::Kind::name, .text = name.text, .span = name.span};
    while (sees("(") || sees("%")) {
        descend();
        if (accept("%")) {
            expr = wrapped(Expr::Kind::component, std::move(expr));
            expr.text = take(Token::Kind::name).text;
        } else {
            Expr list = arguments();
            expr = wrapped(Expr::Kind::applied, std::move(expr));
            expr.text = expr.children[0].text;
            std::ranges::move(list.children, std::back_inserter(expr.children));
        }
        expr = finished(std::move(expr), name.span.begin);
    }
    return expr;
}

/// What follows an opening parenthesis: an expression, a complex literal or an implied do.
Expr Cursor::group()
{
    Expr expr = wrapped(Expr::Kind::parentheses, expression());
    while (accept(",")) {
        if (sees("=", 1)) {
            std::vector<Expr> control(4);
            control[0] = primary();
            expect("=");
            control[1] = expression();
            expect(",");
            control[2] = expression();
            control[3] = accept(",") ? expression() : Expr{};
            std::ranges::move(expr.children, std::back_inserter(control));
            return {.kind = Expr::Kind::implied_do, .children = std::move(control)};
        }
        expr.kind = Expr::Kind::list;
        expr.type = Type::complex;
        expr.children.push_back(expression());
    }
    return expr;
}

Expr Cursor::constructor(std::string_view closer)
{
    Cursor typed = *this;
    typed.take();
    if (typed.sees("(")) {
        typed.skip_group();
    }
    if (typed.accept(":", ":")) {
        m_at = typed.m_at;
    }
    Expr list{.kind = Expr::Kind::list, .rank = 1};
    while (!accept(closer)) {
        list.children.push_back(expression());
        accept(",");
    }
    return list;
}

Expr Cursor::argument()
{
    const std::size_t from = begin();
    if (sees(Token::Kind::name) && (sees("=", 1) || sees("=>", 1))) {
        descend();
        const std::string& keyword = take().text;
        take();
        Expr expr = wrapped(Expr::Kind::keyword, argument());
        expr.text = keyword;
        --m_depth;
        return finished(std::move(expr), from);
    }
    const auto bound = [this] {
        const std::size_t start = begin();
        if (accept("*")) {
            return finished({.kind = Expr::Kind::star}, start);
        }
        return sees(":") || sees(",") || sees(")") ? Expr{.span = {start, start}} : expression();
    };
    Expr first = bound();
    if (!accept(":")) {
        return first.is(Expr::Kind::absent) ? throw UnknownSyntax{} : std::move(first);
    }
    Expr range = wrapped(Expr::Kind::range, std::move(first));
    range.children.push_back(bound());
    range.children.push_back(accept(":") ? bound() : Expr{});
    return finished(std::move(range), from);
}

Expr Cursor::arguments()
{
    const std::size_t from = begin();
    Expr list{.kind = Expr::Kind::list};
    expect("(");
    if (!accept(")")) {
        do {
            list.children.push_back(argument());
        } while (accept(","));
        expect(")");
    }
    return finished(std::move(list), from);
}

std::vector<Expr> Cursor::items()
{
    std::vector<Expr> list;
    while (!at_end()) {
        list.push_back(expression());
        if (!at_end()) {
            expect(",");
        }
    }
    return list;
}

} // namespace lamarck::tools::fortran
