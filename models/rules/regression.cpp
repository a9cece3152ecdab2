#include "models/rules/regression.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lamarck::models {
namespace {

constexpr double k_spanned_below = 1e-6;
constexpr double k_estimable_below = 1e-4;

/// A column may be worth its penalty only once others are in, so the forward steps charge only this share of it.
constexpr double k_forward_strictness = 0.35;
constexpr int k_selection_passes = 2;

} // namespace

Regression::Regression(CrossProducts products, double least_deviation)
    : m_swept(std::move(products)), m_rows(m_swept.at(0, 0)),
      m_least_squares(m_rows * least_deviation * least_deviation), m_is_held(response()), m_numbers(response())
{
    std::iota(m_numbers.begin(), m_numbers.end(), 0);
    sweep(0);
    m_count = 0;
}

Regression::Regression(CrossProducts swept, const Regression& whole, std::vector<std::size_t> numbers)
    : m_swept(std::move(swept)), m_rows(whole.m_rows), m_least_squares(whole.m_least_squares), m_count(whole.m_count),
      m_numbers(std::move(numbers))
{
    for (const std::size_t number : m_numbers) {
        m_is_held.push_back(whole.holds(number));
    }
}

std::vector<std::size_t> Regression::held() const
{
    std::vector<std::size_t> columns;
    for (std::size_t column = 1; column < response(); ++column) {
        if (holds(column)) {
            columns.push_back(column);
        }
    }
    return columns;
}

double Regression::residual_squares() const
{
    return std::max(0.0, m_swept.at(response(), response()));
}

bool Regression::is_spanned(std::size_t column) const
{
    return m_swept.at(column, column) < k_spanned_below;
}

void Regression::sweep(std::size_t column)
{
    const std::size_t size = m_swept.size();
    const double pivot = m_swept.at(column, column);
    const double* const source = &m_swept.at(column, 0);
    for (std::size_t row = 0; row < size; ++row) {
        const double factor = source[row] / pivot;
        if (row == column || factor == 0) {
            continue;
        }
        double* const target = &m_swept.at(row, 0);
        for (std::size_t other = 0; other < size; ++other) {
            target[other] -= factor * source[other];
        }
    }
    const double sign = holds(column) ? -1 : 1;
    for (std::size_t row = 0; row < size; ++row) {
        m_swept.at(row, column) = m_swept.at(column, row) = sign * source[row] / pivot;
    }
    m_swept.at(column, column) = -1 / pivot;
    m_count = holds(column) ? m_count - 1 : m_count + 1;
    m_is_held[column] = !holds(column);
}

void Regression::add(std::size_t column)
{
    if (!holds(column) && !is_spanned(column)) {
        sweep(column);
    }
}

void Regression::drop(std::size_t column)
{
    if (holds(column)) {
        sweep(column);
    }
}

double Regression::score_of(double squares, double penalty, std::size_t count) const
{
    const double freedom = std::max(m_rows - static_cast<double>(count) - 1, 0.5);
    return m_rows * (std::log(std::max(squares, 0.0) + m_least_squares) + penalty / freedom);
}

double Regression::score(std::span<const double> penalties) const
{
    double penalty = 0;
    for (const std::size_t column : held()) {
        penalty += penalties[column];
    }
    return score_of(residual_squares(), penalty, m_count);
}

/// Makes the one addition or removal that lowers the score most. False if none does.
bool Regression::step(std::span<const double> penalties, double strictness, bool adds)
{
    double penalty = 0;
    for (const std::size_t column : held()) {
        penalty += penalties[column];
    }
    double lowest = score_of(residual_squares(), strictness * penalty, m_count);
    std::size_t choice = 0;
    for (std::size_t column = 1; column < response(); ++column) {
        if (holds(column) == adds || (adds && is_spanned(column))) {
            continue;
        }
        // The diagonal of a column that is held is negative, so one formula serves both ways.
        const double link = m_swept.at(response(), column);
        const double squares = residual_squares() - link * link / m_swept.at(column, column);
        const double changed = strictness * (adds ? penalty + penalties[column] : penalty - penalties[column]);
        // Of columns that fit alike, rounding must not pick: the first one wins.
        if (const double next = score_of(squares, changed, adds ? m_count + 1 : m_count - 1); next < lowest - 1e-6) {
            lowest = next;
            choice = column;
        }
    }
    if (choice != 0) {
        sweep(choice);
    }
    return choice != 0;
}

void Regression::select(std::span<const double> penalties, std::size_t most)
{
    for (const std::size_t column : held()) {
        if (std::isinf(penalties[column])) {
            drop(column);
        }
    }
    for (int pass = 0; pass < k_selection_passes; ++pass) {
        while (m_count < most && step(penalties, k_forward_strictness, true)) {
        }
        while (step(penalties, 1, false) || (m_count < most && step(penalties, 1, true))) {
        }
    }
}

void Regression::select_from_both(std::span<const std::size_t> start, std::span<const double> penalties,
                                  std::size_t most)
{
    Regression onwards = *this;
    for (const std::size_t column : start) {
        onwards.add(column);
    }
    onwards.select(penalties, most);
    select(penalties, most);
    if (onwards.score(penalties) < score(penalties) + 1e-3) {
        *this = std::move(onwards);
    }
}

Regression Regression::with(std::span<const std::size_t> further) const
{
    std::vector<std::size_t> columns = held();
    columns.insert(columns.begin(), 0);
    const std::size_t first_new = columns.size();
    std::copy_if(further.begin(), further.end(), std::back_inserter(columns), [&](auto one) { return !holds(one); });
    CrossProducts part(columns.size() + 1);
    const auto source = [&](std::size_t index) { return index < columns.size() ? columns[index] : response(); };
    for (std::size_t row = 0; row < part.size(); ++row) {
        for (std::size_t column = 0; column < part.size(); ++column) {
            part.at(row, column) = m_swept.at(source(row), source(column));
        }
    }
    Regression result(std::move(part), *this, std::move(columns));
    for (std::size_t column = first_new; column < result.response(); ++column) {
        result.add(column);
    }
    return result;
}

std::optional<Estimate> Regression::contrast(std::span<const double> weights) const
{
    std::vector<std::pair<std::size_t, double>> used;
    for (std::size_t column = 0; column < response(); ++column) {
        if (holds(column) && weights[m_numbers[column]] != 0) {
            used.emplace_back(column, weights[m_numbers[column]]);
        }
    }
    const auto weighted = [&](std::size_t column) {
        double sum = 0;
        for (const auto& [row, weight] : used) {
            sum += weight * m_swept.at(row, column);
        }
        return sum;
    };
    double variance = 0;
    for (std::size_t column = 0; column < response(); ++column) {
        if (holds(column)) {
            variance -= weights[m_numbers[column]] * weighted(column);
        } else if (std::abs(weights[m_numbers[column]] - weighted(column)) > k_estimable_below) {
            return std::nullopt;
        }
    }
    const double freedom = m_rows - static_cast<double>(m_count) - 1;
    if (freedom < 1) {
        return std::nullopt;
    }
    return Estimate{weighted(response()),
                    std::sqrt(std::max(variance, 0.0) * (residual_squares() + m_least_squares) / freedom)};
}

} // namespace lamarck::models
