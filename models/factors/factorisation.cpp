#include "models/factors/factorisation.hpp"

#include "support/random.hpp"

#include <algorithm>
#include <cmath>

namespace lamarck::models {
namespace {

constexpr std::size_t k_lanes = 4;

/// What is left of the random start is noise in the predictions of a row with few ratings, so it is small.
constexpr double k_first_factor_spread = 0.01;

// The published rates are small, so few ratings need many epochs.
constexpr std::size_t k_updates_per_fit = 6'000'000;
constexpr std::size_t k_fewest_epochs = 100;
constexpr std::size_t k_most_epochs = 2000;
constexpr double k_settled_change = 1e-6;

/// The power of ten that brings the typical rating between 2 and 20, where the published rates work.
double unit_of_ratings(std::span<const Rating> ratings)
{
    double squares = 0;
    for (const Rating& rating : ratings) {
        squares += static_cast<double>(rating.value) * rating.value;
    }
    const double typical = std::sqrt(squares / static_cast<double>(ratings.size()));
    return typical > 0 ? std::pow(10, std::floor(std::log10(typical / 2))) : 1;
}

std::array<float, 4> as_floats(const Training::PerTerm& values)
{
    std::array<float, 4> result{};
    std::transform(values.begin(), values.end(), result.begin(), [](double one) { return static_cast<float>(one); });
    return result;
}

} // namespace

Factorisation::Factorisation(const Ratings& ratings, const Training& training)
    : m_width((training.factors + k_lanes - 1) / k_lanes), m_unit(unit_of_ratings(ratings.known))
{
    support::Random random(0);
    std::vector<Rating> shuffled = ratings.known;
    random.shuffle(shuffled);
    double sum = 0;
    for (Rating& rating : shuffled) {
        rating.value = static_cast<float>(rating.value / m_unit);
        sum += rating.value;
    }
    m_mean = static_cast<float>(sum / static_cast<double>(shuffled.size()));
    const auto start = [&](std::size_t count) {
        Side side{std::vector<float>(count), std::vector<Lanes>(count * m_width)};
        for (std::size_t index = 0; index < count; ++index) {
            for (std::size_t factor = 0; factor < training.factors; ++factor) {
                side.factors[index * m_width + factor / k_lanes].values[factor % k_lanes] =
                    static_cast<float>(k_first_factor_spread * random.normal());
            }
        }
        return side;
    };
    for (Training attempt = training;;) {
        m_rows = start(ratings.rows);
        m_columns = start(ratings.columns);
        if (descend(shuffled, attempt)) {
            return;
        }
        for (double& rate : attempt.rates) {
            rate /= 4;
        }
    }
}

/// False if it diverged.
bool Factorisation::descend(std::span<const Rating> shuffled, const Training& training)
{
    const std::size_t most = std::clamp(k_updates_per_fit / shuffled.size(), k_fewest_epochs, k_most_epochs);
    double before = 0;
    for (std::size_t epoch = 1;; ++epoch) {
        const double squares = run_epoch(shuffled, training);
        if (!std::isfinite(squares) || epoch == most || std::abs(squares - before) <= k_settled_change * squares) {
            return std::isfinite(squares) && std::isfinite(error_on(shuffled));
        }
        before = squares;
    }
}

inline float Factorisation::estimate(std::size_t row, std::size_t column) const
{
    const Lanes* p = m_rows.factors.data() + row * m_width;
    const Lanes* q = m_columns.factors.data() + column * m_width;
    Lanes sum{};
    for (std::size_t i = 0; i < m_width; ++i) {
        sum.values += p[i].values * q[i].values;
    }
    return m_mean + m_rows.biases[row] + m_columns.biases[column] +
           ((sum.values[0] + sum.values[2]) + (sum.values[1] + sum.values[3]));
}

/// Equations 4.3 to 4.7 of the thesis. Returns the sum of the squared errors that it met.
double Factorisation::run_epoch(std::span<const Rating> shuffled, const Training& training)
{
    const auto [p_rate, q_rate, row_rate, column_rate] = as_floats(training.rates);
    const auto [p_penalty, q_penalty, row_penalty, column_penalty] = as_floats(training.penalties);
    const float p_decay = p_rate * p_penalty;
    const float q_decay = q_rate * q_penalty;
    double squares = 0;
    for (const Rating& rating : shuffled) {
        const float error = rating.value - estimate(rating.row, rating.column);
        Lanes* p = m_rows.factors.data() + rating.row * m_width;
        Lanes* q = m_columns.factors.data() + rating.column * m_width;
        for (std::size_t i = 0; i < m_width; ++i) {
            const Lanes old = p[i];
            p[i].values += p_rate * error * q[i].values - p_decay * old.values;
            q[i].values += q_rate * error * old.values - q_decay * q[i].values;
        }
        float& row_bias = m_rows.biases[rating.row];
        float& column_bias = m_columns.biases[rating.column];
        row_bias += row_rate * (error - row_penalty * row_bias);
        column_bias += column_rate * (error - column_penalty * column_bias);
        squares += error * error;
    }
    return squares;
}

double Factorisation::predict(std::size_t row, std::size_t column) const
{
    return m_unit * estimate(row, column);
}

double Factorisation::error_on(std::span<const Rating> ratings) const
{
    double squares = 0;
    for (const Rating& rating : ratings) {
        const double error = rating.value - predict(rating.row, rating.column);
        squares += error * error;
    }
    return std::sqrt(squares / static_cast<double>(ratings.size()));
}

} // namespace lamarck::models
