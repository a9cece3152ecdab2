#pragma once

#include "tools/fortran/syntax/logical_lines.hpp"

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lamarck::tools::fortran {

struct Symbol;

enum class Type { unknown, integer, real, complex, logical, character, derived };

constexpr int k_unknown_rank = -1;

struct Expr {
    enum class Kind {
        absent,
        /// A `*` in place of a unit, format or bound.
        star,
        literal,
        name,
        /// `base(arguments)`, with the base as the first child. Resolving names turns it into one of the next three.
        applied,
        element,
        substring,
        call,
        /// `base%text`.
        component,
        /// `first:last:step`, always with three children.
        range,
        /// `text = child` in a list of arguments.
        keyword,
        /// Operands of one precedence, each with the operator before it in `op`.
        operation,
        parentheses,
        /// An array constructor, a complex literal or the bounds in a declaration.
        list,
        /// The children are the variable, the first value, the last, the step, and then the items.
        implied_do,
        /// A name that is being declared. The children are its bounds, its length and its initial value.
        entity,
    };

    Kind kind = Kind::absent;
    std::string text;
    std::string op;
    Span span;
    std::vector<Expr> children;

    /// Set when names are resolved. An element, substring or call has the symbol of its base.
    Symbol* symbol = nullptr;
    Type type = Type::unknown;
    int rank = 0;

    bool is(Kind other) const { return kind == other; }
    /// The subscripts of an element or the arguments of a call.
    std::span<const Expr> arguments() const { return std::span(children).subspan(1); }
    /// An argument without its keyword.
    const Expr& value() const { return is(Kind::keyword) ? children[0] : *this; }
};

/// Calls `visit` for `expr` and everything within it.
template <typename Visit>
void walk(const Expr& expr, const Visit& visit)
{
    visit(expr);
    for (const Expr& child : expr.children) {
        walk(child, visit);
    }
}

/// The argument with this keyword, or else the one at `position` if it has none. Null if there is neither.
const Expr* find_argument(std::span<const Expr> arguments, std::string_view keyword, std::size_t position = -1);

/// Thrown by a Cursor that meets syntax which it does not know.
struct UnknownSyntax {};

/// Reads the tokens of one statement.
class Cursor {
public:
    explicit Cursor(const std::vector<Token>& tokens) : m_tokens(&tokens) {}

    bool at_end() const { return m_at >= m_tokens->size(); }
    bool sees(std::string_view text, std::size_t ahead = 0) const;
    bool sees(Token::Kind kind, std::size_t ahead = 0) const;
    bool accept(std::string_view text);
    /// Accepts two keywords, with or without a blank between them.
    bool accept(std::string_view first, std::string_view second);
    void expect(std::string_view text);
    void expect_end() const;
    const Token& take();
    const Token& take(Token::Kind kind);
    /// Passes a pair of parentheses with what it holds.
    void skip_group();
    /// True if the rest has the form of an assignment. Fortran reserves no words, so this is asked first.
    bool sees_assignment() const;

    /// Where the next token begins and the last one ended.
    std::size_t begin() const;
    std::size_t end() const { return (*m_tokens)[m_at - 1].span.end; }

    Expr expression();
    /// An expression, range, star or keyword with its value.
    Expr argument();
    /// A list of arguments in parentheses.
    Expr arguments();
    /// Expressions with commas between them, up to the end of the statement.
    std::vector<Expr> items();

private:
    Expr operation(int level);
    Expr primary();
    Expr designator();
    Expr group();
    Expr constructor(std::string_view closer);
    Expr finished(Expr expr, std::size_t from) const;
    int operator_level() const;
    void descend();

    const std::vector<Token>* m_tokens;
    std::size_t m_at = 0;
    int m_depth = 0;
};

} // namespace lamarck::tools::fortran
