#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

namespace lamarck::models {

/// The sums of products of each two columns. Column 0 is the constant 1, and the last one is the response.
class CrossProducts {
public:
    explicit CrossProducts(std::size_t size) : m_size(size), m_values(size * size) {}

    std::size_t size() const { return m_size; }
    double& at(std::size_t row, std::size_t column) { return m_values[row * m_size + column]; }
    double at(std::size_t row, std::size_t column) const { return m_values[row * m_size + column]; }

private:
    std::size_t m_size;
    std::vector<double> m_values;
};

struct Estimate {
    double value = 0;
    double error = 0; ///< The standard error, if the residuals are independent and alike.
};

/// Least squares on a changing choice of columns, by the sweep operator (Goodnight). A change takes time quadratic in
/// the number of columns, whatever the number of rows. Columns should be of about the size of indicators.
class Regression {
public:
    /// Starts with the constant alone. Residuals never count as smaller than `least_deviation`, which must be positive,
    /// so that data without noise does not make every tiny effect significant.
    Regression(CrossProducts products, double least_deviation);

    bool holds(std::size_t column) const { return m_is_held[column]; }

    /// The columns held, without the constant.
    std::vector<std::size_t> held() const;
    double coefficient(std::size_t column) const { return holds(column) ? m_swept.at(column, response()) : 0; }
    double residual_squares() const;

    /// Does nothing for a column that those held already span.
    void add(std::size_t column);
    void drop(std::size_t column);

    /// Adds and drops columns, up to `most`, for a low score(). There is a penalty for each column but the response;
    /// an infinite one bars the column.
    void select(std::span<const double> penalties, std::size_t most);

    /// Selects both from the present choice and after adding `start`, since either can get stuck, and keeps the better.
    void select_from_both(std::span<const std::size_t> start, std::span<const double> penalties, std::size_t most);

    /// Minus twice the log likelihood, plus the penalties of the columns held, which rise as they use up the rows.
    double score(std::span<const double> penalties) const;

    /// A regression on only the columns held and those of `further` that add something. Columns keep their numbers.
    /// It serves contrast() alone.
    Regression with(std::span<const std::size_t> further) const;

    /// The coefficients' sum with these weights, one for each column but the response. Nothing if the rows cannot tell
    /// it, because a column that was left out for being spanned would have changed it.
    std::optional<Estimate> contrast(std::span<const double> weights) const;

private:
    Regression(CrossProducts swept, const Regression& whole, std::vector<std::size_t> numbers);

    std::size_t response() const { return m_swept.size() - 1; }
    bool is_spanned(std::size_t column) const;
    void sweep(std::size_t column);
    double score_of(double squares, double penalty, std::size_t count) const;
    bool step(std::span<const double> penalties, double strictness, bool adds);

    CrossProducts m_swept;
    double m_rows;
    double m_least_squares;
    std::vector<bool> m_is_held;
    std::size_t m_count = 0;            ///< Of the columns held, without the constant.
    std::vector<std::size_t> m_numbers; ///< By which callers of contrast() know the columns.
};

} // namespace lamarck::models
