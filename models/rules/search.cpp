#include "models/rules/search.hpp"

#include "models/rules/cleaner.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>

namespace lamarck::models {
namespace {

/// A further condition for a rule, and the sum of squares that it explains among the rule's rows.
struct Extension {
    Rule base;
    Condition condition;
    double gain = 0;
};

Rule extended(Rule rule, Condition condition)
{
    rule.insert(std::upper_bound(rule.begin(), rule.end(), condition), condition);
    return rule;
}

/// Single levels, the lower ends of an order, and having a level at all. The rest are complements of these.
std::vector<std::uint64_t> level_sets(const Variable& variable)
{
    std::vector<std::uint64_t> sets;
    for (std::size_t level = 0; level < variable.levels && variable.levels > 1; ++level) {
        const std::uint64_t bit = std::uint64_t{1} << level;
        if (!variable.is_nuisance || !variable.is_ordered || level == 0 || level + 1 == variable.levels) {
            sets.push_back(bit);
        }
        if (variable.is_ordered && level > 0 && level + 2 < variable.levels) {
            sets.push_back(2 * bit - 1);
        }
    }
    const auto lacks_level = [&](std::uint8_t code) { return code >= variable.levels; };
    if (variable.levels > 0 && std::any_of(variable.codes.begin(), variable.codes.end(), lacks_level)) {
        sets.push_back(variable.all_levels());
    } else if (variable.levels == 2) {
        sets.pop_back();
    }
    return sets;
}

class RuleSearch {
public:
    RuleSearch(const Design& design, std::vector<double> response, double least_deviation,
               const RuleSearchOptions& options)
        : m_design(design), m_options(options), m_cleaner(design, std::move(response), least_deviation, options),
          m_least_deviation(least_deviation), m_fewest_rows(design.rows() < 30 ? 2 : 3)
    {
        m_pool.most = std::min(m_options.most_rules_held, design.rows() / 2);
        for (std::size_t variable = 0; variable < design.variables().size(); ++variable) {
            for (const std::uint64_t levels : m_sets.emplace_back(level_sets(design.variables()[variable]))) {
                m_singles.push_back({{variable, levels}});
            }
        }
    }

    RulePool run()
    {
        // Trends and outliers are fitted first, on rules of one condition, or longer ones would take their place.
        for (int round = 0; round < m_options.opening_rounds; ++round) {
            fill_pool(Growth::singles);
            select();
            m_cleaner.clean(m_held);
        }
        for (int round = 0; round < m_options.most_rounds; ++round) {
            const std::vector<Rule> before = m_held;
            fill_pool(round + 1 < m_options.most_rounds ? Growth::all : Growth::none);
            select();
            if (std::is_permutation(before.begin(), before.end(), m_held.begin(), m_held.end())) {
                break;
            }
            if (round + 1 < m_options.most_rounds) {
                m_cleaner.clean(m_held);
            }
        }
        m_pool.response = m_cleaner.response();
        m_pool.excess = m_cleaner.excess();
        return std::move(m_pool);
    }

private:
    enum class Growth : std::uint8_t { none, singles, all };

    /// The best condition on each variable that the rule leaves free, for explaining `target`.
    void extend(const Rule& base, std::span<const double> target, std::vector<Extension>& found) const
    {
        const std::vector<std::uint32_t> rows = m_design.rows_of(base).list();
        double total = 0;
        for (const std::uint32_t row : rows) {
            total += target[row];
        }
        for (std::size_t index = 0; index < m_sets.size(); ++index) {
            const Variable& variable = m_design.variables()[index];
            const auto is_on_it = [&](const Condition& condition) { return condition.variable == index; };
            if ((variable.is_nuisance && !base.empty()) || std::any_of(base.begin(), base.end(), is_on_it)) {
                continue;
            }
            if (const auto [gain, levels] = best_split(index, rows, target, total); gain > 0) {
                found.push_back({base, {index, levels}, gain});
            }
        }
    }

    std::pair<double, std::uint64_t> best_split(std::size_t index, std::span<const std::uint32_t> rows,
                                                std::span<const double> target, double total) const
    {
        std::array<double, 64> sums{};
        std::array<std::uint32_t, 64> counts{};
        const std::uint8_t* const codes = m_design.variables()[index].codes.data();
        for (const std::uint32_t row : rows) {
            sums[codes[row]] += target[row];
            ++counts[codes[row]];
        }
        std::pair<double, std::uint64_t> best{0, 0};
        for (const std::uint64_t levels : m_sets[index]) {
            double sum = 0;
            std::size_t count = 0;
            for (std::uint64_t bits = levels; bits != 0; bits &= bits - 1) {
                sum += sums[std::countr_zero(bits)];
                count += counts[std::countr_zero(bits)];
            }
            if (count >= m_fewest_rows && count + m_fewest_rows <= rows.size()) {
                const double share = static_cast<double>(count) / static_cast<double>(rows.size());
                const double excess = sum - share * total;
                best = std::max(best, {excess * excess / (static_cast<double>(count) * (1 - share)), levels});
            }
        }
        return best;
    }

    static void keep_best(std::vector<Extension>& found, std::size_t count)
    {
        std::stable_sort(found.begin(), found.end(), [](const auto& a, const auto& b) { return a.gain > b.gain; });
        found.resize(std::min(found.size(), count));
    }

    Condition opposite(Condition condition) const
    {
        return {condition.variable, m_design.variables()[condition.variable].all_levels() & ~condition.levels};
    }

    void offer(const Rule& rule)
    {
        const std::size_t rows = m_design.rows_of(rule).size();
        if (rows >= m_fewest_rows && rows + m_fewest_rows <= m_design.rows() && m_offered.insert(rule).second) {
            m_pool.rules.push_back(rule);
        }
    }

    void offer(const Extension& extension)
    {
        offer(extension.base);
        offer(extended(extension.base, extension.condition));
        if (!extension.base.empty()) {
            offer(extended(extension.base, opposite(extension.condition)));
        }
    }

    /// The rule without each of its conditions, and with other variables in that one's place.
    void offer_alternatives(const Rule& rule)
    {
        const std::vector<std::uint32_t> rows = m_design.rows_of(rule).list();
        std::vector<double> indicator(m_design.rows());
        for (const std::uint32_t row : rows) {
            indicator[row] = 1;
        }
        for (const Condition& condition : rule) {
            const Rule base = without(rule, condition.variable);
            offer(base);
            offer({condition});
            const auto count = static_cast<double>(rows.size());
            const double squares = count * (1 - count / static_cast<double>(m_design.rows_of(base).size()));
            std::vector<Extension> found;
            extend(base, indicator, found);
            std::erase_if(found, [&](const Extension& one) {
                return one.condition.variable == condition.variable || one.gain < m_options.least_similarity * squares;
            });
            keep_best(found, m_options.substitutes);
            for (const Extension& extension : found) {
                offer(extension);
            }
        }
    }

    std::set<Rule> bases() const
    {
        std::set<Rule> bases;
        const auto add_both_ways = [&](const Rule& rule, const Condition& condition) {
            if (!m_design.variables()[condition.variable].is_nuisance && rule.size() < m_options.longest_rule) {
                bases.insert(rule);
                bases.insert(extended(without(rule, condition.variable), opposite(condition)));
            }
        };
        for (const Rule& rule : m_held) {
            for (const Condition& condition : rule) {
                add_both_ways(rule, condition);
                add_both_ways({condition}, condition);
                bases.insert(without(rule, condition.variable));
            }
        }
        // Trying every pair of conditions finds interactions without main effects.
        if (static_cast<double>(m_singles.size() * m_design.rows() * m_sets.size()) <= m_options.pair_effort) {
            for (const Rule& single : m_singles) {
                add_both_ways(single, single.front());
            }
        }
        bases.erase(Rule());
        return bases;
    }

    void offer_extensions(const std::set<Rule>& bases, std::size_t most_per_base)
    {
        std::vector<Extension> found;
        for (const Rule& base : bases) {
            std::vector<Extension> own;
            extend(base, m_cleaner.residuals(), own);
            keep_best(own, most_per_base);
            found.insert(found.end(), own.begin(), own.end());
        }
        keep_best(found, m_options.new_rules_per_round);
        for (const Extension& extension : found) {
            offer(extension);
        }
    }

    void fill_pool(Growth growth)
    {
        m_pool.rules = {Rule()};
        m_offered.clear();
        for (const Rule& rule : m_held) {
            offer(rule);
        }
        if (m_singles.size() <= m_options.most_single_conditions) {
            for (const Rule& single : m_singles) {
                offer(single);
            }
        }
        for (const Rule& rule : m_held) {
            offer_alternatives(rule);
        }
        if (growth != Growth::none) {
            offer_extensions({Rule()}, m_options.new_rules_per_round);
        }
        if (growth == Growth::all) {
            offer_extensions(bases(), m_options.new_rules_per_base);
        }
        // The best of K useless columns gains about 2 ln K, and each further condition multiplies the choice.
        const double choice = 2 * std::log(static_cast<double>(std::max<std::size_t>(m_singles.size(), 2)));
        m_pool.penalties.clear();
        for (const Rule& rule : m_pool.rules) {
            m_pool.penalties.push_back(3 + choice * (0.4 + 0.6 * static_cast<double>(rule.size())));
        }
    }

    void select()
    {
        Regression regression(m_design.products(m_pool.rules, m_cleaner.response(), RowSet(m_design.rows(), true)),
                              m_least_deviation);
        std::vector<std::size_t> last(m_held.size());
        std::iota(last.begin(), last.end(), 1);
        regression.select_from_both(last, m_pool.penalties, m_pool.most);
        m_pool.chosen = regression.held();
        m_held.clear();
        for (const std::size_t column : m_pool.chosen) {
            m_held.push_back(m_pool.rules[column]);
        }
    }

    const Design& m_design;
    const RuleSearchOptions& m_options;
    Cleaner m_cleaner;
    double m_least_deviation;
    std::size_t m_fewest_rows;                      ///< On either side of a rule.
    std::vector<std::vector<std::uint64_t>> m_sets; ///< By variable, the levels of its conditions.
    std::vector<Rule> m_singles;
    std::vector<Rule> m_held;
    std::set<Rule> m_offered;
    RulePool m_pool;
};

} // namespace

RulePool find_rules(const Design& design, std::vector<double> response, double least_deviation,
                    const RuleSearchOptions& options)
{
    return RuleSearch(design, std::move(response), least_deviation, options).run();
}

} // namespace lamarck::models
