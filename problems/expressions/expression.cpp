#include "problems/expressions/expression.hpp"

#include "problems/expressions/arithmetic.hpp"
#include "support/error.hpp"
#include "support/formats/json.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <compare>
#include <set>

#include <fmt/core.h>

namespace lamarck::problems {
namespace {

using Fault = Expression::Fault;

constexpr std::size_t k_max_text_length = 65'536;

bool is_numeric(Value value)
{
    return !value.is_none() && !value.is_text();
}

/// Unlike values of options, Python's True equals 1.
bool python_equal(Value a, Value b)
{
    return a.type() != b.type() && is_numeric(a) && is_numeric(b) ? a.real() == b.real() : a == b;
}

/// One evaluation. A fault is noted and None carried on, since throwing would be too slow for sampling.
class Evaluation {
public:
    Evaluation(const Tree& tree, std::span<const Value> values) : m_tree(tree), m_values(values) {}

    Fault fault() const { return m_fault; }

    Value value(std::size_t index)
    {
        const Node& node = m_tree.nodes[index];
        if (node.op == Operator::name) {
            return m_values[node.slot];
        }
        return node.op == Operator::constant ? node.constant : operation(node);
    }

    /// How far a node is from having the truth value `wanted`: the branch distance of search-based testing.
    double distance(std::size_t index, bool wanted)
    {
        const Node& node = m_tree.nodes[index];
        if (node.op == Operator::logical_not) {
            return distance(node.operands[0], !wanted);
        }
        if (node.op == Operator::logical_and || node.op == Operator::logical_or) {
            const double left = distance(node.operands[0], wanted);
            const double right = distance(node.operands[1], wanted);
            if ((node.op == Operator::logical_and) == wanted) {
                return left + right;
            }
            // Either would do. Unlike the minimum, the harmonic mean keeps one operand's slope if the other has none.
            return left == 0 || right == 0 ? 0 : 2 / (1 / left + 1 / right);
        }
        m_fault = Fault::none;
        if (node.op == Operator::choose) {
            return distance(node.operands[value(node.operands[0]).truth() ? 1 : 2], wanted);
        }
        const Value result = value(index);
        if (result.truth() == wanted) {
            return 0;
        }
        return 1 + std::log1p(result.is_number() ? std::abs(result.real()) : gap(node));
    }

private:
    /// Of a comparison or a test with `in`: how far its left side is from the nearest number on its right.
    double gap(const Node& node)
    {
        if ((node.op < Operator::equal || node.op > Operator::greater_equal) && node.op != Operator::among) {
            return 0;
        }
        const Value left = value(node.operands[0]);
        std::optional<double> nearest;
        for (std::size_t i = 1; i < node.operands.size() && is_numeric(left); ++i) {
            if (const Value right = value(node.operands[i]); is_numeric(right)) {
                const double apart = std::abs(left.real() - right.real());
                nearest = std::min(apart, nearest.value_or(apart));
            }
        }
        return nearest.value_or(0);
    }

    Value operation(const Node& node)
    {
        const Value first = value(node.operands[0]);
        switch (node.op) {
        case Operator::logical_not:
            return Value(!first.truth());
        case Operator::logical_and:
            return first.truth() ? value(node.operands[1]) : first;
        case Operator::logical_or:
            return first.truth() ? first : value(node.operands[1]);
        case Operator::choose:
            return value(node.operands[first.truth() ? 1 : 2]);
        case Operator::among:
            return Value(std::any_of(node.operands.begin() + 1, node.operands.end(),
                                     [&](std::size_t item) { return python_equal(first, value(item)); }));
        case Operator::minimum:
        case Operator::maximum:
            return extreme(node, first);
        case Operator::negate:
            return arithmetic(Operator::subtract, Value(0), first);
        case Operator::absolute:
            return arithmetic(std::is_lt(order(first, Value(0))) ? Operator::subtract : Operator::add, Value(0), first);
        default:
            return binary(node.op, first, value(node.operands[1]));
        }
    }

    Value binary(Operator op, Value left, Value right)
    {
        switch (op) {
        case Operator::equal:
            return Value(python_equal(left, right));
        case Operator::not_equal:
            return Value(!python_equal(left, right));
        case Operator::less:
            return Value(std::is_lt(order(left, right)));
        case Operator::less_equal:
            return Value(std::is_lteq(order(left, right)));
        case Operator::greater:
            return Value(std::is_gt(order(left, right)));
        case Operator::greater_equal:
            return Value(std::is_gteq(order(left, right)));
        case Operator::substring:
            return left.is_text() && right.is_text() ? Value(support::contains(right.text(), left.text()))
                                                     : mismatch(left, right);
        default:
            return arithmetic(op, left, right);
        }
    }

    Value arithmetic(Operator op, Value left, Value right)
    {
        if (is_numeric(left) && is_numeric(right)) {
            const auto result = compute(op, left, right);
            return result ? *result : note(Fault::undefined);
        }
        if (op != Operator::add || !left.is_text() || !right.is_text()) {
            return mismatch(left, right);
        }
        if (left.text().size() + right.text().size() > k_max_text_length) {
            refuse(fmt::format("makes a text longer than the limit of {} characters; shorten it", k_max_text_length));
        }
        return Value(left.text() + right.text());
    }

    std::partial_ordering order(Value left, Value right)
    {
        if (left.type() == Value::Type::integer && right.type() == Value::Type::integer) {
            return left.integer() <=> right.integer();
        }
        if (is_numeric(left) && is_numeric(right)) {
            return left.real() <=> right.real();
        }
        if (left.is_text() && right.is_text()) {
            return left.text().compare(right.text()) <=> 0;
        }
        mismatch(left, right);
        return std::partial_ordering::unordered;
    }

    Value extreme(const Node& node, Value best)
    {
        for (std::size_t i = 1; i < node.operands.size(); ++i) {
            const Value other = value(node.operands[i]);
            const auto relation = order(other, best);
            best = (node.op == Operator::minimum ? std::is_lt(relation) : std::is_gt(relation)) ? other : best;
        }
        return best;
    }

    /// The first fault counts, since Python would have stopped there.
    Value note(Fault fault)
    {
        m_fault = m_fault == Fault::none ? fault : m_fault;
        return {};
    }

    Value mismatch(Value left, Value right)
    {
        if (left.is_none() || right.is_none() || m_fault != Fault::none) {
            return note(Fault::absent);
        }
        refuse(fmt::format("cannot compute with {} and {}; texts can only be compared with or added to texts, and "
                           "numbers take no quotes",
                           left.json().dump(), right.json().dump()));
    }

    [[noreturn]] void refuse(std::string_view message) const
    {
        throw support::InputError(fmt::format("{}: {} {}", m_tree.place, support::in_quotes(m_tree.text), message));
    }

    const Tree& m_tree;
    std::span<const Value> m_values;
    Fault m_fault = Fault::none;
};

void collect_slots(const Tree& tree, std::size_t index, std::set<Slot>& slots)
{
    const Node& node = tree.nodes[index];
    if (node.op == Operator::name) {
        slots.insert(node.slot);
    }
    for (const std::size_t operand : node.operands) {
        collect_slots(tree, operand, slots);
    }
}

} // namespace

Expression::Expression(const std::string& text, const std::string& place, const NameResolver& resolve)
    : Expression(parse_tree(text, place, resolve))
{
}

Expression::Expression(Tree tree) : m_tree(std::make_shared<const Tree>(std::move(tree))), m_root(m_tree->root) {}

std::vector<Slot> Expression::slots() const
{
    std::set<Slot> slots;
    collect_slots(*m_tree, m_root, slots);
    return {slots.begin(), slots.end()};
}

Expression::Result Expression::evaluate(std::span<const Value> values) const
{
    Evaluation evaluation(*m_tree, values);
    const Value value = evaluation.value(m_root);
    return {evaluation.fault() == Fault::none ? value : Value(), evaluation.fault()};
}

bool Expression::holds(std::span<const Value> values) const
{
    const Result result = evaluate(values);
    return result.fault == Fault::absent || result.value.truth();
}

double Expression::violation(std::span<const Value> values) const
{
    try {
        return holds(values) ? 0 : std::max(1.0, Evaluation(*m_tree, values).distance(m_root, true));
    } catch (const support::InputError&) {
        // This also looks at operands that `and`, `or` or an earlier constraint guard against the wrong type.
        return 1;
    }
}

std::vector<Expression> Expression::conjuncts() const
{
    const Node& node = m_tree->nodes[m_root];
    if (node.op != Operator::logical_and) {
        return {*this};
    }
    Expression operand = *this;
    operand.m_root = node.operands[0];
    std::vector<Expression> parts = operand.conjuncts();
    operand.m_root = node.operands[1];
    for (Expression& part : operand.conjuncts()) {
        parts.push_back(std::move(part));
    }
    return parts;
}

} // namespace lamarck::problems
