#include "models/factors/decomposition.hpp"
#include "models/factors/grid_search.hpp"
#include "support/random.hpp"
#include "tests/harness/catch.hpp"

#include <cmath>

using namespace lamarck;
using models::Factorisation;

namespace {

struct SplitRatings {
    models::Ratings shown;
    std::vector<models::Rating> hidden;
};

/// Biases and one strong factor, with a quarter of the cells hidden.
SplitRatings planted_ratings(std::uint32_t rows, std::uint32_t columns, double unit = 1)
{
    support::Random random(4);
    SplitRatings split{{rows, columns}};
    for (std::uint32_t row = 0; row < rows; ++row) {
        for (std::uint32_t column = 0; column < columns; ++column) {
            const double value = 10 + 0.1 * row + std::sin(column) + (row % 2 == 0 ? 2 : -2) * std::cos(3.0 * column);
            (random.chance(0.25) ? split.hidden : split.shown.known)
                .push_back({row, column, static_cast<float>(unit * value)});
        }
    }
    return split;
}

} // namespace

TEST_CASE("factors predict hidden ratings that biases cannot, at any magnitude", "[factors]")
{
    const double unit = GENERATE(1.0, 1e-7, 1e9, -1.0);
    const auto [shown, hidden] = planted_ratings(12, 30, unit);
    CHECK(Factorisation(shown, {.factors = 5}).error_on(hidden) < 0.15 * std::abs(unit));
    CHECK(Factorisation(shown, {.factors = 0}).error_on(hidden) > 1.2 * std::abs(unit));
}

TEST_CASE("rates that diverge and ratings that never vary still give a model", "[factors]")
{
    const auto [shown, hidden] = planted_ratings(12, 30);
    CHECK(Factorisation(shown, {.factors = 2, .rates = {1, 1, 1, 1}}).error_on(hidden) < 1);
    CHECK(Factorisation({1, 2, {{0, 0, 0}, {0, 1, 0}}}, {}).predict(0, 1) == Approx(0).margin(0.05));
}

TEST_CASE("the grid search leaves a poor start, and reports the error of what it chose", "[factors]")
{
    const auto [shown, hidden] = planted_ratings(6, 8);
    const models::GridResult result = models::search_grid(shown, hidden, {.factors = 0});
    CHECK(result.training.factors > 0);
    CHECK(result.error < 0.5 * result.first_error);
    CHECK(result.error == Factorisation(shown, result.training).error_on(hidden));
}

TEST_CASE("the decomposition of a known matrix", "[factors]")
{
    // U has the columns (0.6, 0.8) and (0.8, -0.6), S is (25, 4), and V picks the first and the third coordinate.
    const models::RowFactors result = models::decompose_rows({{-15, 0, 3.2}, {-20, 0, -2.4}});
    CHECK_THAT(result.singular_values, Catch::Matchers::Approx(std::vector{25.0, 4.0}));
    CHECK_THAT(result.factors[0], Catch::Matchers::Approx(std::vector{3.0, 1.6}));
    CHECK_THAT(result.factors[1], Catch::Matchers::Approx(std::vector{4.0, -1.2}));
    CHECK(models::decompose_rows({{1, 2}, {1, 2}, {0, 0}}).singular_values[1] == Approx(0).margin(1e-6));
}

TEST_CASE("Pearson's correlation", "[factors]")
{
    const std::vector<double> rising{1, 2, 3, 4, 5};
    CHECK(models::pearson_correlation(rising, std::vector<double>{2, 1, 4, 3, 5}) == Approx(0.8));
    CHECK(models::pearson_correlation(rising, std::vector<double>{9, 7, 5, 3, 1}) == Approx(-1));
    CHECK(models::pearson_correlation(rising, std::vector<double>(5, 3)) == 0);
}
