#pragma once

#include "problems/expressions/tree.hpp"
#include "problems/values/value.hpp"

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace lamarck::problems {

/// An expression in a subset of Python, with its names bound to slots. Copies share the parsed form.
class Expression {
public:
    enum class Fault : std::uint8_t {
        none,
        absent,    ///< It would have computed with None.
        undefined, ///< It divided by zero or overflowed.
    };

    struct Result {
        Value value; ///< None after a fault.
        Fault fault = Fault::none;
    };

    /// `place` starts every message about this expression. Throws InputError.
    Expression(const std::string& text, const std::string& place, const NameResolver& resolve);

    /// One that the program has put together.
    explicit Expression(Tree tree);

    const std::string& text() const { return m_tree->text; }
    const std::string& place() const { return m_tree->place; }

    /// The slots that it reads, in rising order.
    std::vector<Slot> slots() const;

    /// Throws InputError for a mistake in the expression itself, such as adding a text to a number.
    Result evaluate(std::span<const Value> values) const;

    /// Whether it holds as a constraint. One that would have to compute with None holds.
    bool holds(std::span<const Value> values) const;

    /// Zero if it holds; otherwise positive, and smaller the nearer its comparisons are to holding.
    /// Values of the wrong type violate it and raise no error.
    double violation(std::span<const Value> values) const;

    /// The operands of its outermost `and`s and chained comparisons. Each keeps the whole text and place.
    std::vector<Expression> conjuncts() const;

private:
    std::shared_ptr<const Tree> m_tree;
    std::size_t m_root;
};

} // namespace lamarck::problems
