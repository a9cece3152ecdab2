#include "models/rules/design.hpp"

#include <bit>

namespace lamarck::models {
namespace {

/// As std::popcount, which is a library call unless the build is for a particular processor.
std::uint64_t count_bits(std::uint64_t word)
{
    word -= (word >> 1U) & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + ((word >> 2U) & 0x3333333333333333U);
    return (((word + (word >> 4U)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U) >> 56U;
}

} // namespace

Rule without(Rule rule, std::size_t variable)
{
    std::erase_if(rule, [&](const Condition& condition) { return condition.variable == variable; });
    return rule;
}

RowSet::RowSet(std::size_t rows, bool is_full) : m_words((rows + 63) / 64, is_full ? ~std::uint64_t{0} : 0)
{
    if (rows % 64 != 0) {
        m_words.back() >>= 64 - rows % 64;
    }
}

RowSet& RowSet::operator&=(const RowSet& other)
{
    for (std::size_t word = 0; word < m_words.size(); ++word) {
        m_words[word] &= other.m_words[word];
    }
    return *this;
}

RowSet& RowSet::operator|=(const RowSet& other)
{
    for (std::size_t word = 0; word < m_words.size(); ++word) {
        m_words[word] |= other.m_words[word];
    }
    return *this;
}

std::size_t RowSet::count_shared(const RowSet& other) const
{
    std::size_t count = 0;
    for (std::size_t word = 0; word < m_words.size(); ++word) {
        count += count_bits(m_words[word] & other.m_words[word]);
    }
    return count;
}

std::vector<std::uint32_t> RowSet::list() const
{
    std::vector<std::uint32_t> rows;
    rows.reserve(size());
    for (std::size_t word = 0; word < m_words.size(); ++word) {
        for (std::uint64_t bits = m_words[word]; bits != 0; bits &= bits - 1) {
            rows.push_back(static_cast<std::uint32_t>(64 * word + std::countr_zero(bits)));
        }
    }
    return rows;
}

Design::Design(std::vector<Variable> variables) : m_variables(std::move(variables))
{
    for (const Variable& variable : m_variables) {
        std::vector<RowSet>& sets = m_rows.emplace_back(variable.levels, RowSet(rows(), false));
        for (std::size_t row = 0; row < rows(); ++row) {
            if (variable.codes[row] < variable.levels) {
                sets[variable.codes[row]].insert(row);
            }
        }
    }
}

RowSet Design::rows_of(const Rule& rule) const
{
    RowSet result(rows(), true);
    for (const Condition& condition : rule) {
        RowSet admitted(rows(), false);
        for (std::uint64_t bits = condition.levels; bits != 0; bits &= bits - 1) {
            admitted |= m_rows[condition.variable][std::countr_zero(bits)];
        }
        result &= admitted;
    }
    return result;
}

CrossProducts Design::products(std::span<const Rule> rules, std::span<const double> response,
                               const RowSet& within) const
{
    const std::size_t last = rules.size();
    CrossProducts products(last + 1);
    std::vector<RowSet> sets;
    sets.reserve(last);
    for (std::size_t column = 0; column < last; ++column) {
        sets.push_back(rows_of(rules[column]) &= within);
        for (std::size_t other = 0; other <= column; ++other) {
            products.at(column, other) = products.at(other, column) =
                static_cast<double>(sets[column].count_shared(sets[other]));
        }
        double sum = 0;
        for (const std::uint32_t row : sets[column].list()) {
            sum += response[row];
        }
        products.at(column, last) = products.at(last, column) = sum;
    }
    for (const std::uint32_t row : within.list()) {
        products.at(last, last) += response[row] * response[row];
    }
    return products;
}

} // namespace lamarck::models
