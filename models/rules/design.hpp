#pragma once

#include "models/rules/regression.hpp"

#include <compare>
#include <cstdint>

namespace lamarck::models {

/// A variable with fewer than 64 levels. A code from `levels` to 63 says that the row has none.
struct Variable {
    std::vector<std::uint8_t> codes; ///< One for each row.
    std::size_t levels = 0;
    bool is_ordered = false;
    bool is_nuisance = false; ///< It may shift the response, but interacts with nothing.

    /// Where levels are bands of a scale: each row's position on it.
    std::vector<double> positions;

    std::uint64_t all_levels() const { return (std::uint64_t{1} << levels) - 1; }
};

/// That a variable has one of some levels.
struct Condition {
    std::size_t variable = 0;
    std::uint64_t levels = 0; ///< A bit for each.

    bool admits(std::size_t code) const { return ((levels >> code) & 1U) != 0; }
    // NOLINTNEXTLINE(modernize-use-nullptr): it takes the 0 in the generated comparison for a pointer.
    auto operator<=>(const Condition&) const = default;
};

/// Conditions on different variables, sorted, that must all hold. As a column it is 1 where they do, and else 0.
using Rule = std::vector<Condition>;

/// `rule` without its condition on that variable.
Rule without(Rule rule, std::size_t variable);

class RowSet {
public:
    /// Empty, or with all of the rows.
    RowSet(std::size_t rows, bool is_full);

    void insert(std::size_t row) { m_words[row / 64] |= std::uint64_t{1} << (row % 64); }
    RowSet& operator&=(const RowSet& other);
    RowSet& operator|=(const RowSet& other);
    std::size_t size() const { return count_shared(*this); }
    std::size_t count_shared(const RowSet& other) const;
    std::vector<std::uint32_t> list() const;

private:
    std::vector<std::uint64_t> m_words;
};

/// Rows of variables, in which rules are quick to look up.
class Design {
public:
    /// Needs a variable. All have the same number of rows.
    explicit Design(std::vector<Variable> variables);

    const std::vector<Variable>& variables() const { return m_variables; }
    std::size_t rows() const { return m_variables.front().codes.size(); }
    RowSet rows_of(const Rule& rule) const;

    /// Whether the condition tells the variable's levels apart, and does not merely ask that it has one.
    bool splits(const Condition& condition) const
    {
        return condition.levels != m_variables[condition.variable].all_levels();
    }

    /// A column for each rule, on the rows `within`. The first rule must be the empty one.
    CrossProducts products(std::span<const Rule> rules, std::span<const double> response, const RowSet& within) const;

private:
    std::vector<Variable> m_variables;
    std::vector<std::vector<RowSet>> m_rows; ///< By variable and level.
};

} // namespace lamarck::models
