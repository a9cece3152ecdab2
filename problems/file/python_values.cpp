#include "problems/file/python_values.hpp"

#include "problems/expressions/expression.hpp"
#include "problems/expressions/tokens.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

namespace lamarck::problems {
namespace {

using ValueList = std::vector<Value>;

/// Parses the lists into functions, and hands the tokens of each single value to the parser of expressions.
class ListParser {
public:
    ListParser(const std::string& text, const std::string& place, std::size_t& steps, std::size_t max_values)
        : m_text(text), m_place(place), m_tokens(tokenize(text)), m_steps(steps), m_max_values(max_values)
    {
    }

    ValueList evaluate()
    {
        if (m_tokens.back().kind == Token::Kind::invalid) {
            refuse(m_tokens.back().complaint);
        }
        const Sequence whole = concatenation();
        if (m_at + 1 != m_tokens.size()) {
            unexpected("'+' or the end");
        }
        return values_of(whole);
    }

private:
    using Scalar = std::function<Value()>;
    /// Appends its values.
    using Sequence = std::function<void(ValueList&)>;

    /// A `for` with its variable, or an `if`.
    struct Clause {
        Sequence source;
        Slot variable = 0;
        Scalar condition;
    };

    [[noreturn]] void refuse(std::string_view message) const
    {
        throw support::InputError(fmt::format("{}: in {}: {}", m_place, support::in_quotes(m_text), message));
    }

    [[noreturn]] void unexpected(std::string_view wanted) const
    {
        const Token& token = m_tokens[m_at];
        refuse(fmt::format("expected {} at column {}, found {}", wanted, token.column,
                           token.kind == Token::Kind::end ? "the end" : support::in_quotes(token.text)));
    }

    void spend(std::size_t steps) const
    {
        if ((m_steps += steps) > k_max_values_steps) {
            refuse(fmt::format("the file's values take more than the limit of {} steps; write them out, or give fewer",
                               support::with_separators(k_max_values_steps)));
        }
    }

    void emit(ValueList& values, Value value) const
    {
        spend(1);
        if (values.size() >= m_max_values) {
            refuse(fmt::format("more than the limit of {} values in one file; give fewer, and write a wide \"range\" "
                               "into a problem file",
                               support::with_separators(k_max_listed_values)));
        }
        values.push_back(value);
    }

    static ValueList values_of(const Sequence& sequence)
    {
        ValueList values;
        sequence(values);
        return values;
    }

    bool accept(std::string_view text)
    {
        const bool found = m_tokens[m_at].text == text;
        m_at += found ? 1 : 0;
        return found;
    }

    void expect(std::string_view text)
    {
        if (!accept(text)) {
            unexpected(support::in_quotes(text));
        }
    }

    /// The token after the value that starts here.
    std::size_t end_of_scalar(bool ends_at_if) const
    {
        std::size_t depth = 0;
        std::size_t end = m_at;
        for (; m_tokens[end].kind != Token::Kind::end; ++end) {
            const std::string_view text = m_tokens[end].text;
            const bool closes = text == ")" || text == "]";
            if (depth == 0 && (closes || text == "," || text == "for" || (ends_at_if && text == "if"))) {
                break;
            }
            depth = depth + (text == "(" || text == "[" ? 1 : 0) - (closes ? 1 : 0);
        }
        spend(end - m_at);
        return end;
    }

    Slot slot_of(const std::string& name) const
    {
        const auto found =
            std::find_if(m_scope.rbegin(), m_scope.rend(), [&](const auto& v) { return v.first == name; });
        if (found == m_scope.rend()) {
            throw support::InputError(fmt::format("unknown name {}; a text needs quotes", support::in_quotes(name)));
        }
        return found->second;
    }

    /// The most that one evaluation can cost. Texts count by their length, since each that is made stays in memory.
    std::size_t cost_of(const Tree& tree) const
    {
        struct Cost {
            std::size_t steps = 1;
            std::size_t bytes = 0;
        };
        std::vector<Cost> costs;
        costs.reserve(tree.nodes.size());
        for (const Node& node : tree.nodes) {
            const Value leaf = node.op == Operator::name ? m_variables[node.slot] : node.constant;
            Cost cost{1, leaf.is_text() ? leaf.text().size() + 1 : 0};
            for (const std::size_t operand : node.operands) {
                cost = {cost.steps + costs[operand].steps, cost.bytes + costs[operand].bytes};
            }
            cost.steps += cost.bytes == 0 ? 0 : cost.bytes / 4 + (node.op == Operator::add ? 16 : 0);
            costs.push_back(cost);
        }
        return costs[tree.root].steps;
    }

    Scalar scalar(bool ends_at_if = false)
    {
        const std::size_t end = end_of_scalar(ends_at_if);
        if (end == m_at) {
            unexpected("a value");
        }
        const std::size_t first = std::exchange(m_at, end);
        if (end == first + 1 && m_tokens[first].kind == Token::Kind::literal) {
            return [value = m_tokens[first].value] { return value; };
        }
        spend(10 * (end - first));
        const std::size_t start = m_tokens[first].column - 1;
        const Tree tree = parse_tree(m_text.substr(start, m_tokens[end].column - 1 - start), m_place,
                                     [this](const std::string& name) { return slot_of(name); });
        return [this, tree, expression = Expression(tree)] {
            spend(cost_of(tree));
            const Expression::Result result = expression.evaluate(m_variables);
            if (result.fault != Expression::Fault::none) {
                refuse(support::in_quotes(support::trim(tree.text)) +
                       " divides by zero, overflows or computes with None; correct it");
            }
            return result.value;
        };
    }

    Sequence concatenation()
    {
        if (++m_nesting > k_max_expression_nesting) {
            refuse(fmt::format("nested more deeply than the limit of {} levels; flatten it", k_max_expression_nesting));
        }
        std::vector<Sequence> parts;
        do {
            parts.push_back(term());
        } while (accept("+"));
        --m_nesting;
        return [this, parts = std::move(parts)](ValueList& values) {
            spend(parts.size());
            std::for_each(parts.begin(), parts.end(), [&](const Sequence& part) { part(values); });
        };
    }

    Sequence term()
    {
        if (accept("[")) {
            return display("]");
        }
        if (accept("range")) {
            return range();
        }
        const bool is_sorted = accept("sorted");
        const bool is_call = is_sorted || accept("list") || accept("tuple");
        if (!accept("(")) {
            unexpected(is_call ? "'('" : "a list like [1, 2], or range, list, tuple or sorted,");
        }
        const std::string_view after_first = m_tokens[end_of_scalar(false)].text;
        Sequence inner;
        if (after_first == "for" || (!is_call && after_first == ",") || m_tokens[m_at].text == ")") {
            inner = display(")");
        } else {
            inner = concatenation();
            expect(")");
        }
        return is_sorted ? sorted(std::move(inner)) : std::move(inner);
    }

    Sequence sorted(Sequence inner)
    {
        return [this, inner = std::move(inner)](ValueList& values) {
            ValueList own = values_of(inner);
            const auto texts = std::count_if(own.begin(), own.end(), [](Value value) { return value.is_text(); });
            if (texts != 0 && texts != std::ssize(own)) {
                refuse("sorted cannot compare texts with numbers; give one kind");
            }
            spend(own.size() * 8);
            std::stable_sort(own.begin(), own.end(),
                             [&](Value a, Value b) { return texts > 0 ? a.text() < b.text() : a.real() < b.real(); });
            std::for_each(own.begin(), own.end(), [&](Value value) { emit(values, value); });
        };
    }

    std::vector<Scalar> items(std::string_view closing)
    {
        std::vector<Scalar> found;
        while (!accept(closing)) {
            found.push_back(scalar());
            if (!accept(",")) {
                expect(closing);
                break;
            }
        }
        return found;
    }

    Sequence display(std::string_view closing)
    {
        if (m_tokens[end_of_scalar(false)].text == "for") {
            return comprehension(closing);
        }
        return [this, listed = items(closing)](ValueList& values) {
            std::for_each(listed.begin(), listed.end(), [&](const Scalar& item) { emit(values, item()); });
        };
    }

    std::int64_t range_argument(const Scalar& argument) const
    {
        constexpr double k_largest = 1e18;
        const Value value = argument();
        if ((value.type() != Value::Type::integer && value.type() != Value::Type::boolean) ||
            std::abs(value.real()) > k_largest) {
            refuse(fmt::format("range takes integers up to 10**18, not {}; divide with //",
                               support::in_quotes(value.str())));
        }
        return value.integer();
    }

    Sequence range()
    {
        expect("(");
        std::vector<Scalar> arguments = items(")");
        if (arguments.empty() || arguments.size() > 3) {
            refuse("range takes one to three integers; write range(start, stop, step)");
        }
        return [this, arguments = std::move(arguments)](ValueList& values) {
            const std::int64_t start = arguments.size() > 1 ? range_argument(arguments[0]) : 0;
            const std::int64_t stop = range_argument(arguments[arguments.size() > 1 ? 1 : 0]);
            const std::int64_t step = arguments.size() > 2 ? range_argument(arguments[2]) : 1;
            if (step == 0) {
                refuse("the step of a range is zero; give another");
            }
            for (std::int64_t value = start; step > 0 ? value < stop : value > stop; value += step) {
                emit(values, Value(value));
            }
        };
    }

    Clause loop()
    {
        if (m_tokens[m_at].kind != Token::Kind::word) {
            unexpected("the name of a variable");
        }
        const std::string_view name = m_tokens[m_at++].text;
        expect("in");
        Sequence source = concatenation();
        m_scope.emplace_back(name, m_variables.size());
        m_variables.emplace_back();
        return {std::move(source), m_scope.back().second, {}};
    }

    /// The element is parsed last, when its variables are known.
    Sequence comprehension(std::string_view closing)
    {
        const std::size_t outer_scope = m_scope.size();
        const std::size_t outer_nesting = m_nesting;
        const std::size_t start = std::exchange(m_at, end_of_scalar(false));
        std::vector<Clause> clauses;
        while (!accept(closing)) {
            ++m_nesting;
            if (accept("for")) {
                clauses.push_back(loop());
            } else if (m_nesting < k_max_expression_nesting && accept("if")) {
                clauses.push_back({{}, 0, scalar(true)});
            } else {
                unexpected(fmt::format("'{}' after at most {} clauses", closing, k_max_expression_nesting));
            }
        }
        const std::size_t end = std::exchange(m_at, start);
        Scalar element = scalar();
        m_at = end;
        m_scope.resize(outer_scope);
        m_nesting = outer_nesting;
        return [this, clauses = std::move(clauses), element = std::move(element)](ValueList& values) {
            expand(clauses, element, values);
        };
    }

    void expand(std::span<const Clause> clauses, const Scalar& element, ValueList& values)
    {
        spend(1);
        if (clauses.empty()) {
            emit(values, element());
        } else if (const Clause& clause = clauses.front(); clause.source) {
            for (const Value value : values_of(clause.source)) {
                m_variables[clause.variable] = value;
                expand(clauses.subspan(1), element, values);
            }
        } else if (clause.condition().truth()) {
            expand(clauses.subspan(1), element, values);
        }
    }

    const std::string& m_text;
    const std::string& m_place;
    std::vector<Token> m_tokens;
    std::size_t& m_steps;
    std::size_t m_max_values;
    std::size_t m_at = 0;
    std::size_t m_nesting = 0;
    std::vector<std::pair<std::string_view, Slot>> m_scope;
    ValueList m_variables;
};

} // namespace

std::vector<Value> ValueLists::evaluate(const std::string& text, const std::string& place)
{
    if (text.size() > k_max_values_length) {
        throw support::InputError(fmt::format("{}: longer than the limit of {}; use range in place of a long list",
                                              place, support::format_bytes(k_max_values_length)));
    }
    std::vector<Value> values = ListParser(text, place, m_steps, k_max_listed_values - m_values).evaluate();
    m_values += values.size();
    return values;
}

} // namespace lamarck::problems
