#pragma once

#include "problems/values/value.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace lamarck::problems {

/// The position of a named value in the list that an expression is evaluated on.
using Slot = std::size_t;

/// Gives the slot of a name, or throws InputError without a place.
using NameResolver = std::function<Slot(const std::string& name)>;

enum class Operator : std::uint8_t {
    constant,
    name,
    negate,
    add,
    subtract,
    multiply,
    divide,
    floor_divide,
    modulo,
    power,
    equal,
    not_equal,
    less,
    less_equal,
    greater,
    greater_equal,
    among,     ///< The first operand equals one of the others.
    substring, ///< `in` with a text on its right.
    logical_not,
    logical_and,
    logical_or,
    choose, ///< Condition, value if true, value if false.
    minimum,
    maximum,
    absolute,
};

struct Node {
    Operator op = Operator::constant;
    Value constant;
    Slot slot = 0;
    std::vector<std::size_t> operands; ///< Positions in the tree's nodes, all before this one.
};

/// A parsed expression. The middle operand of a chained comparison is shared by two nodes.
struct Tree {
    std::string text;
    std::string place;
    std::vector<Node> nodes;
    std::size_t root = 0;
};

constexpr std::size_t k_max_expression_length = 65'536;
constexpr std::size_t k_max_expression_nesting = 100;
constexpr std::size_t k_max_expression_height = 2'000;
constexpr std::size_t k_max_expression_steps = 100'000;

/// Throws InputError that starts with `place` and names the column.
Tree parse_tree(const std::string& text, const std::string& place, const NameResolver& resolve);

} // namespace lamarck::problems
