#include "models/inference.hpp"

#include "tests/harness/catch.hpp"

#include <cmath>
#include <numeric>

using namespace lamarck::models;
using Reals = std::vector<double>;

TEST_CASE("the shift's interval leaves out as many differences as the Mann-Whitney tables say")
{
    // The two-sided critical values of U at 5 % and 1 %.
    const auto [size, alpha, critical] =
        GENERATE(table<int, double, int>({{4, 0.05, 0}, {5, 0.05, 2}, {8, 0.05, 13}, {8, 0.01, 7}, {20, 0.05, 127}}));
    // The differences are then 0, 1, ... up to size * size - 1.
    Reals first;
    Reals second;
    for (int i = 0; i < size; ++i) {
        first.push_back(-i);
        second.push_back(i * size);
    }
    const Interval shift = shift_between(first, second, alpha);
    CHECK(shift.estimate == (size * size - 1) / 2.0);
    CHECK(shift.low == critical);
    CHECK(shift.high == size * size - 1 - critical);
}

TEST_CASE("samples too small for the confidence give an interval without ends")
{
    CHECK(std::isinf(shift_between(Reals{1, 2, 3}, Reals{7, 8, 9}, 0.05).low));
}

TEST_CASE("Welch's test agrees with the t distribution")
{
    // t is the square root of 2 at 2 degrees of freedom, where p = 1 - t / sqrt(2 + t * t).
    CHECK(welch_p_value(Reals{0, 2}, Reals{2, 4}) == Approx(1 - std::sqrt(0.5)));
    CHECK(welch_p_value(Reals{1, 1}, Reals{1, 1}) == 1);
    CHECK(welch_p_value(Reals{1, 1}, Reals{2, 2}) == 0);
}

TEST_CASE("outliers are far from the median, also where most values are equal")
{
    using Positions = std::vector<std::size_t>;
    CHECK(find_outliers(Reals{1.0, 1.1, 0.9, 2.0, 1.05}) == Positions{3});
    CHECK(find_outliers(Reals{5, 5, 5, 5.01}).empty());
    CHECK(find_outliers(Reals{5, 5, 9, 5}) == Positions{2});
    CHECK(find_outliers(Reals{1, 100}).empty());
}
