#include "analysis/effects/interactions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace lamarck::analysis {
using models::Condition;
using models::Rule;
using problems::Slot;
namespace {

/// Two levels of each of two parameters. The moves lead from the first ones to the second ones.
struct Square {
    std::array<std::size_t, 2> first{};
    std::array<std::size_t, 2> second{};
};

/// The pool's rules that have conditions on both of two parameters, and a table of their levels' combinations.
class PairTable {
public:
    PairTable(const Sample& sample, const Fits& fits, Slot first, Slot second)
        : m_fits(fits), m_options(sample.options), m_height(sample.design.variables()[first].levels),
          m_width(sample.design.variables()[second].levels), m_cells(m_height * m_width)
    {
        const models::Design& design = sample.design;
        const models::RowSet both = design.rows_of(
            {{first, design.variables()[first].all_levels()}, {second, design.variables()[second].all_levels()}});
        for (const std::uint32_t row : both.list()) {
            Cell& cell =
                m_cells[design.variables()[first].codes[row] * m_width + design.variables()[second].codes[row]];
            ++cell.rows;
            cell.sum += sample.response[row];
        }
        for (std::size_t index = 0; index < fits.pool().rules.size(); ++index) {
            const Rule& rule = fits.pool().rules[index];
            const Rule rest = models::without(models::without(rule, first), second);
            if (rest.size() + 2 == rule.size()) {
                const auto on = [&](Slot slot) {
                    return *std::find_if(rule.begin(), rule.end(),
                                         [&](const auto& one) { return one.variable == slot; });
                };
                const auto share = static_cast<double>(design.rows_of(rest).count_shared(both));
                m_terms.push_back({index, on(first), on(second), share / static_cast<double>(both.size())});
            }
        }
        for (const Term& term : m_terms) {
            for (std::size_t cell = 0; cell < m_cells.size(); ++cell) {
                const bool is_met = term.first.admits(cell / m_width) && term.second.admits(cell % m_width);
                m_cells[cell].effect += is_met ? term.share * fits.coefficient(term.rule) : 0;
            }
        }
    }

    /// It starts from its best corner. Of equally strong ones, it is that with most trials in its emptiest corner.
    std::optional<Square> strongest() const
    {
        std::optional<Square> best;
        double highest = 0;
        for (std::size_t from = 0; from < m_cells.size(); ++from) {
            for (std::size_t to = (from / m_width + 1) * m_width; is_tried(from) && to < m_cells.size(); ++to) {
                const Square square{{from / m_width, to / m_width}, {from % m_width, to % m_width}};
                const auto [fewest, strength] = measure(square);
                const double priority = strength * (1 - 0.1 / static_cast<double>(std::max<std::size_t>(fewest, 1)));
                if (fewest >= m_options.fewest_rows_per_cell && priority > highest) {
                    highest = priority;
                    best = square;
                }
            }
        }
        return best ? std::optional(from_best_corner(*best)) : std::nullopt;
    }

    Contrast contrast(const Square& square) const
    {
        const auto step = [](const Condition& condition, const std::array<std::size_t, 2>& levels) {
            return (condition.admits(levels[1]) ? 1 : 0) - (condition.admits(levels[0]) ? 1 : 0);
        };
        Contrast contrast{std::vector<double>(m_fits.pool().rules.size())};
        for (const Term& term : m_terms) {
            contrast.weights[term.rule] =
                term.share * step(term.first, square.first) * step(term.second, square.second);
        }
        return contrast;
    }

private:
    struct Term {
        std::size_t rule;
        Condition first;
        Condition second;
        double share; ///< Of the rows that meet its other conditions.
    };

    struct Cell {
        std::size_t rows = 0;
        double sum = 0; ///< Of the response.
        double effect = 0;
    };

    bool is_tried(std::size_t cell) const { return m_cells[cell].rows >= m_options.fewest_rows_per_cell; }

    const Cell& corner(const Square& square, std::size_t number) const
    {
        return m_cells[square.first[number / 2] * m_width + square.second[number % 2]];
    }

    std::pair<std::size_t, double> measure(const Square& square) const
    {
        const auto at = [&](std::size_t number) -> const Cell& { return corner(square, number); };
        return {std::min({at(0).rows, at(1).rows, at(2).rows, at(3).rows}),
                std::abs(at(0).effect - at(1).effect - at(2).effect + at(3).effect)};
    }

    Square from_best_corner(const Square& square) const
    {
        const auto mean = [&](std::size_t number) {
            return corner(square, number).sum / static_cast<double>(corner(square, number).rows);
        };
        std::size_t best = 0;
        for (std::size_t number = 1; number < 4; ++number) {
            best = mean(number) < mean(best) ? number : best;
        }
        return {{square.first[best / 2], square.first[1 - best / 2]},
                {square.second[best % 2], square.second[1 - best % 2]}};
    }

    const Fits& m_fits;
    const EffectsOptions& m_options;
    std::size_t m_height;
    std::size_t m_width;
    std::vector<Cell> m_cells;
    std::vector<Term> m_terms;
};

std::set<std::pair<Slot, Slot>> pairs_in_rules(const Sample& sample, const Fits& fits,
                                               const Counterfactuals& counterfactuals)
{
    const auto are_free = [&](const Condition& one, const Condition& other) {
        return sample.design.splits(one) && !counterfactuals.affects(one.variable, {other});
    };
    std::set<std::pair<Slot, Slot>> pairs;
    for (const std::size_t index : fits.whole().held) {
        for (const Condition& first : fits.pool().rules[index]) {
            for (const Condition& second : fits.pool().rules[index]) {
                if (first.variable < second.variable && are_free(first, second) && are_free(second, first)) {
                    pairs.emplace(first.variable, second.variable);
                }
            }
        }
    }
    return pairs;
}

} // namespace

std::vector<PairEffect> find_interactions(const Evidence& evidence, const Sample& sample, const Fits& fits,
                                          const Counterfactuals& counterfactuals)
{
    const auto move_of = [&](Slot slot, const std::array<std::size_t, 2>& levels) {
        const Factor& factor = evidence.factors[slot];
        return Interaction::Move{factor.name, factor.levels[levels[0]], factor.levels[levels[1]]};
    };
    std::vector<PairEffect> pairs;
    std::vector<Contrast> contrasts;
    for (const auto& [first, second] : pairs_in_rules(sample, fits, counterfactuals)) {
        const PairTable table(sample, fits, first, second);
        if (const auto square = table.strongest()) {
            pairs.push_back({first, second, 0, {move_of(first, square->first), move_of(second, square->second), {}}});
            contrasts.push_back(table.contrast(*square));
        }
    }
    const Jackknife jackknife(sample, fits, contrasts);
    for (std::size_t index = 0; index < pairs.size(); ++index) {
        if (const auto estimate = jackknife.estimate_of(index, [](std::size_t) { return true; })) {
            pairs[index].strength = std::abs(estimate->value);
            pairs[index].interaction.change = estimate->change(sample.scale);
        }
    }
    std::erase_if(pairs, [&](const PairEffect& pair) {
        return !pair.interaction.change.is_supported || pair.strength < 2 * sample.scale.negligible;
    });
    std::stable_sort(pairs.begin(), pairs.end(), [](const auto& a, const auto& b) { return a.strength > b.strength; });
    return pairs;
}

} // namespace lamarck::analysis
