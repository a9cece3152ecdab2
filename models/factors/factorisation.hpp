#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace lamarck::models {

struct Rating {
    std::uint32_t row = 0;
    std::uint32_t column = 0;
    float value = 0;
};

/// The known cells of a matrix.
struct Ratings {
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::vector<Rating> known;
};

/// The defaults are those that Christoforidis (2016) found for ratings around 10.
struct Training {
    /// For the rows' factors, the columns' factors, the rows' biases and the columns' biases.
    using PerTerm = std::array<double, 4>;

    std::size_t factors = 12;
    PerTerm rates{0.002, 0.002, 0.002, 0.003};
    PerTerm penalties{0.01, 0.01, 0.02, 0.03};

    bool operator==(const Training&) const = default;
};

/// rating = mean + row bias + column bias + p . q, fitted by stochastic gradient descent (Koren, Bell and Volinsky).
/// Equal arguments give an equal model.
class Factorisation {
public:
    /// Needs a known rating, and finite ones. They may have any magnitude. Rates that diverge are lowered.
    Factorisation(const Ratings& ratings, const Training& training);

    double predict(std::size_t row, std::size_t column) const;

    /// The root of the mean squared error. `ratings` must not be empty.
    double error_on(std::span<const Rating> ratings) const;

private:
    /// Four factors, which the processor updates at once.
    struct Lanes {
        float __attribute__((vector_size(16))) values;
    };

    struct Side {
        std::vector<float> biases;
        std::vector<Lanes> factors; ///< `m_width` for each row or column. Lanes beyond the last factor stay zero.
    };

    bool descend(std::span<const Rating> shuffled, const Training& training);
    double run_epoch(std::span<const Rating> shuffled, const Training& training);
    float estimate(std::size_t row, std::size_t column) const;

    std::size_t m_width;
    double m_unit = 1; ///< The model holds ratings divided by this.
    float m_mean = 0;
    Side m_rows;
    Side m_columns;
};

} // namespace lamarck::models
