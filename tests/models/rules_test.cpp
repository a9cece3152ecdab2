#include "models/rules/search.hpp"
#include "support/random.hpp"
#include "tests/harness/catch.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

using namespace lamarck;
using models::Design;
using models::Regression;
using models::RowSet;
using models::Rule;

TEST_CASE("a regression gives the textbook's difference of two means, and knows what it cannot tell")
{
    // The second variable repeats the first.
    const std::vector<std::uint8_t> codes{0, 0, 0, 1, 1, 1};
    const Design design({{codes, 2}, {codes, 2}, {{0, 1, 0, 1, 0, 1}, 2}});
    const std::vector<Rule> rules{{}, {{0, 2}}, {{1, 2}}, {{2, 2}}};
    Regression regression(design.products(rules, std::array{1.0, 2.0, 3.0, 5.0, 7.0, 9.0}, RowSet(6, true)), 1e-9);
    regression.add(3);
    regression.add(1);
    regression.add(2);
    regression.drop(3);
    CHECK(regression.held() == std::vector<std::size_t>{1});
    CHECK(regression.residual_squares() == Approx(10));
    const auto difference = regression.with({}).contrast(std::array{0.0, 1.0, 0.0, 0.0});
    CHECK(difference->value == Approx(5));
    CHECK(difference->error == Approx(std::sqrt(2.5 * 2 / 3)));
    const Regression both = regression.with(std::array<std::size_t, 1>{2});
    CHECK_FALSE(both.contrast(std::array{0.0, 1.0, 0.0, 0.0}));
    CHECK(both.contrast(std::array{0.0, 1.0, 1.0, 0.0})->value == Approx(5));
}

namespace {

/// The variables in the rules that are chosen for a response that depends on 1, 3, 5 and 8, and has outliers.
std::set<std::size_t> variables_found(std::uint64_t seed)
{
    support::Random random(seed);
    std::vector<models::Variable> variables(12, {{}, 4, true});
    std::vector<double> response;
    for (int row = 0; row < 500; ++row) {
        for (models::Variable& variable : variables) {
            variable.codes.push_back(static_cast<std::uint8_t>(random.below(4)));
        }
        const auto code = [&](std::size_t index) { return variables[index].codes.back(); };
        const bool all_three = code(1) <= 1 && code(5) >= 2 && code(8) != 0;
        response.push_back((code(3) == 2 ? 1 : 0) + (all_three ? 1 : 0) + 0.1 * random.normal() +
                           (row % 97 == 0 ? 2 : 0));
    }
    const models::RulePool pool = models::find_rules(Design(variables), response, 0.01);
    std::set<std::size_t> used;
    for (const std::size_t rule : pool.chosen) {
        for (const models::Condition& condition : pool.rules[rule]) {
            used.insert(condition.variable);
        }
    }
    return used;
}

} // namespace

TEST_CASE("the search for rules finds those behind a response, in spite of outliers")
{
    const std::set<std::size_t> planted{1, 3, 5, 8};
    for (std::uint64_t seed = 1; seed <= 40; ++seed) {
        const std::set<std::size_t> found = variables_found(seed);
        REQUIRE(std::includes(found.begin(), found.end(), planted.begin(), planted.end()));
    }
}
