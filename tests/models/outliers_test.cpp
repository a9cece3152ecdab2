#include "models/outliers/contingency.hpp"
#include "models/outliers/modes.hpp"
#include "models/outliers/size_curve.hpp"
#include "support/random.hpp"
#include "tests/harness/catch.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

using namespace lamarck;

namespace {

std::vector<models::Mode> modes_of(std::size_t count, const std::function<double(std::size_t)>& draw)
{
    std::vector<double> values(count);
    for (std::size_t index = 0; index < count; ++index) {
        values[index] = draw(index);
    }
    std::sort(values.begin(), values.end());
    return models::find_modes(values);
}

} // namespace

TEST_CASE("Fisher's test gives the known values", "[outliers]")
{
    // The lady tasting tea: 34 and 2 of the 70 tables.
    CHECK(models::fisher_p_value({4, 3}, {4, 1}) == Approx(34.0 / 70));
    CHECK(models::fisher_p_value({4, 4}, {4, 0}) == Approx(2.0 / 70));
    CHECK(models::fisher_p_value({10, 0}, {1000, 0}) == Approx(1));
    CHECK(std::exp(models::log_binomial_tail(10, 0.5, 8)) == Approx(56.0 / 1024));
    CHECK(models::log_binomial_tail(1e6, 0.01, 1e6) == Approx(1e6 * std::log(0.01)));
}

TEST_CASE("an excess is judged within strata, and its p-value is never too small", "[outliers]")
{
    // The part has 41 % marks and the rest 9 %, only because most of it is in the stratum with many.
    models::StratifiedTest confounded;
    confounded.add({100, 45}, {120, 54});
    confounded.add({20, 1}, {220, 11});
    CHECK(confounded.log_p_value() == 0);
    CHECK(confounded.rate_ratio() == Approx(1));

    // All five marks among 20 of 100 items.
    models::StratifiedTest one;
    one.add({20, 5, 20}, {100, 5, 60});
    const double exact = 20.0 * 19 * 18 * 17 * 16 / (100.0 * 99 * 98 * 97 * 96);
    CHECK(std::exp(one.log_p_value()) == Approx(exact));
    models::StratifiedTest many;
    many.add({5000, 290}, {10'000, 500});
    const double one_sided = models::fisher_p_value({5000, 290}, {5000, 210}) / 2;
    CHECK(std::exp(many.log_p_value()) >= one_sided);
    CHECK(std::exp(many.log_p_value()) < 2 * one_sided);
    CHECK(one.shift() == Approx(0.5));
}

TEST_CASE("one peak is never taken for several, whatever its shape and the clock's tick", "[outliers]")
{
    support::Random random(1);
    const std::vector<std::function<double(std::size_t)>> shapes{
        [&](std::size_t) { return std::exp(0.05 * random.normal()); },
        [&](std::size_t) { return std::exp(2 * random.normal()); },
        [&](std::size_t) { return 1 + 9 * random.unit(); },
        [&](std::size_t) { return -std::log(1 - random.unit()); },
        [&](std::size_t) { return 1 / std::sqrt(1 - random.unit()); },
        [&](std::size_t) { return std::round(3 * std::exp(0.4 * random.normal())); },
        [&](std::size_t) { return std::round(2 * random.unit()) / 1000; },
        [&](std::size_t) { return 7.0; }};
    for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
        for (const std::size_t count : {25, 100, 400, 3000}) {
            for (int round = 0; round < 10; ++round) {
                INFO("shape " << shape << ", " << count << " values");
                CHECK(modes_of(count, shapes[shape]).size() < 2);
            }
        }
    }
}

TEST_CASE("modes are found with their sizes, whether narrow or flat", "[outliers]")
{
    support::Random random(2);
    const auto three = modes_of(400, [&](std::size_t i) {
        return (i % 10 == 0 ? 0.1 : i % 10 < 4 ? 3.0 : 2.0) * std::exp(0.03 * random.normal());
    });
    REQUIRE(three.size() == 3);
    CHECK(three[0].count == 40);
    CHECK(three[1].count == 240);
    CHECK(three[2].median == Approx(3).epsilon(0.02));
    CHECK(modes_of(300, [&](std::size_t i) {
              return i % 6 == 0 ? 20 * std::exp(0.4 * random.normal()) : 1.25;
          }).size() == 2);
    CHECK(modes_of(1000, [&](std::size_t i) { return i % 50 == 0 ? 20.0 : 10.0; }).size() == 1);
}

TEST_CASE("a size curve follows the median, with a fixed cost too, and not the slow tasks", "[outliers]")
{
    support::Random random(3);
    const double overhead = GENERATE(0.0, 30.0);
    std::vector<double> sizes(300);
    std::vector<double> durations(300);
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        sizes[i] = std::exp(5 * random.unit());
        durations[i] = (overhead + 2 * sizes[i]) * std::exp(0.02 * random.normal()) * (i % 10 == 0 ? 5 : 1);
    }
    const auto curve = models::SizeCurve::fit(sizes, durations);
    REQUIRE(curve);
    for (const double size : {2.0, 12.0, 100.0}) {
        CHECK(curve->duration_at(size) == Approx(overhead + 2 * size).epsilon(0.05));
    }
    CHECK(curve->explained() > 0.6);
    CHECK_FALSE(models::SizeCurve::fit(std::vector(300, 4.0), durations));
    CHECK_FALSE(models::SizeCurve::fit(std::vector(300, 0.0), durations));
}
