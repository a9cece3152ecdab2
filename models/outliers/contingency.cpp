#include "models/outliers/contingency.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace lamarck::models {
namespace {

constexpr double k_most_marks_for_exact = 300;

double log_choose(double n, double k)
{
    // std::lgamma writes to a global.
    int sign = 0;
    return ::lgamma_r(n + 1, &sign) - ::lgamma_r(k + 1, &sign) - ::lgamma_r(n - k + 1, &sign);
}

/// Of exactly `k` of the marks in the part.
double log_hypergeometric(double part, double rest, double marked, double k)
{
    return log_choose(part, k) + log_choose(rest, marked - k) - log_choose(part + rest, marked);
}

} // namespace

double fisher_p_value(const Marks& first, const Marks& second)
{
    const double marked = first.marked + second.marked;
    const auto log_chance = [&](double k) { return log_hypergeometric(first.count, second.count, marked, k); };
    // Tables that are exactly as likely as the one seen must count in spite of rounding.
    const double seen = log_chance(first.marked) + 1e-7;
    double sum = 0;
    for (auto k = std::llround(std::max(0.0, marked - second.count)); k <= std::llround(std::min(first.count, marked));
         ++k) {
        const double one = log_chance(static_cast<double>(k));
        sum += one <= seen ? std::exp(one) : 0;
    }
    return std::min(sum, 1.0);
}

double log_binomial_tail(double trials, double chance, double least)
{
    double sum = 0;
    double term = 1;
    for (double k = least; term > 1e-12; k += 1) {
        sum += term;
        term *= (trials - k) / (k + 1) * chance / (1 - chance);
    }
    return log_choose(trials, least) + least * std::log(chance) + (trials - least) * std::log1p(-chance) +
           std::log(sum);
}

void StratifiedTest::add(const Marks& part, const Marks& whole)
{
    const double rest = whole.count - part.count;
    if (part.count == 0 || rest == 0) {
        return;
    }
    const double forced = std::max(0.0, whole.marked - rest);
    if (std::min(part.count, whole.marked) > forced) {
        m_strata.push_back({part.count, rest, whole.marked});
    }
    m_possible += std::min(part.count, whole.marked) - forced;
    m_observed += part.marked - forced;
    m_expected += part.count * whole.marked / whole.count - forced;
    m_part_rate += part.marked * rest / whole.count;
    m_rest_rate += (whole.marked - part.marked) * part.count / whole.count;
    const double weight = part.count * rest / whole.count;
    m_shift += weight * (part.sum / part.count - (whole.sum - part.sum) / rest);
    m_weight += weight;
}

double StratifiedTest::exact_p_value() const
{
    std::vector<double> chances{1};
    for (const auto& [part, rest, marked] : m_strata) {
        const double forced = std::max(0.0, marked - rest);
        const auto free = static_cast<std::size_t>(std::min(part, marked) - forced);
        std::vector<double> next(chances.size() + free);
        for (std::size_t k = 0; k <= free; ++k) {
            const double chance = std::exp(log_hypergeometric(part, rest, marked, forced + static_cast<double>(k)));
            for (std::size_t before = 0; before < chances.size(); ++before) {
                next[before + k] += chance * chances[before];
            }
        }
        chances = std::move(next);
    }
    return std::accumulate(chances.begin() + std::llround(m_observed), chances.end(), 0.0);
}

double StratifiedTest::log_p_value() const
{
    if (m_observed < m_expected + 1) {
        return 0;
    }
    // A stratum's count is a sum of independent trials with unequal chances. From one above the mean on, equal chances
    // give the heavier tail.
    const double exact = m_possible <= k_most_marks_for_exact ? exact_p_value() : 0;
    return exact > 1e-250 ? std::log(exact) : log_binomial_tail(m_possible, m_expected / m_possible, m_observed);
}

double StratifiedTest::rate_ratio() const
{
    return m_rest_rate > 0 ? m_part_rate / m_rest_rate : m_part_rate > 0 ? HUGE_VAL : 1;
}

} // namespace lamarck::models
