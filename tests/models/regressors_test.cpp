#include "models/regressors/regressors.hpp"

#include "models/regressors/order.hpp"
#include "support/parallel.hpp"
#include "tests/harness/catch.hpp"

#include <cmath>

using namespace lamarck;

namespace {

using Values = std::vector<double>;
using Truth = double (*)(double, double);

models::Examples examples_of(Truth truth, std::uint64_t seed)
{
    constexpr std::size_t k_count = 200;
    support::Random random(seed);
    models::Examples examples;
    for (std::size_t i = 0; i < k_count; ++i) {
        const Values& inputs =
            examples.inputs.emplace_back(Values{3.4 * random.unit() - 1.7, 3.4 * random.unit() - 1.7});
        examples.responses.push_back(truth(inputs[0], inputs[1]));
        examples.weights.push_back(1.0 / k_count);
    }
    return examples;
}

double error_on_fresh_examples(const models::Regressor& regressor, Truth truth)
{
    const models::Examples fresh = examples_of(truth, 99);
    double sum = 0;
    for (std::size_t i = 0; i < fresh.size(); ++i) {
        sum += fresh.weights[i] * std::abs(regressor(fresh.inputs[i]) - fresh.responses[i]);
    }
    return sum;
}

} // namespace

TEST_CASE("Spearman's correlation gives ties their mean rank", "[regressors]")
{
    const auto spearman = [](const Values& a, const Values& b) {
        return models::Ranks(a).correlation(models::Ranks(b));
    };
    CHECK(spearman({1, 2, 3, 4, 5}, {5, 6, 7, 8, 7}) == Approx(8 / std::sqrt(95)));
    CHECK(spearman({1, 10, 1000}, {3, 2, 1}) == Approx(-1));
    CHECK(spearman({1, 2, 3}, {4, 4, 4}) == 0);
}

TEST_CASE("selection by rank passes over constants and, if asked, over repetitions", "[regressors]")
{
    std::vector<models::Ranks> columns;
    for (const Values& column : {Values{7, 7, 7, 7, 7}, {1, 3, 2, 5, 4}, {9, 8, 7, 6, 5}, {1, 4, 9, 16, 25}}) {
        columns.emplace_back(column);
    }
    const models::Ranks response(Values{1, 2, 3, 4, 5});
    CHECK(models::select_by_rank(columns, response, 9, 1) == std::vector<std::size_t>{2, 3, 1});
    CHECK(models::select_by_rank(columns, response, 9, 0.9) == std::vector<std::size_t>{2, 1});
    CHECK(models::select_by_rank(columns, response, 1, 1) == std::vector<std::size_t>{2});
}

TEST_CASE("a weighted quantile is one of the values", "[regressors]")
{
    const Values values{3, 1, 2};
    const Values weights{1, 8, 1};
    CHECK(models::weighted_quantile(values, weights, 0.8) == 1);
    CHECK(models::weighted_quantile(values, weights, 0.81) == 2);
    CHECK(models::weighted_quantile(values, weights, 1.2) == 3);
}

TEST_CASE("polynomials recover their own kind, and the robust one ignores wild examples", "[regressors]")
{
    const Truth plane = [](double x, double y) { return 3 + 2 * x - y; };
    const Truth saddle = [](double x, double y) { return 1 + x * y - x * x; };
    CHECK(error_on_fresh_examples(models::fit_polynomial(examples_of(plane, 1), {}), plane) < 1e-9);
    CHECK(error_on_fresh_examples(models::fit_polynomial(examples_of(saddle, 1), {true}), saddle) < 1e-9);
    models::Examples spoilt = examples_of(plane, 1);
    for (std::size_t i = 0; i < spoilt.size(); i += 20) {
        spoilt.responses[i] += 20;
    }
    CHECK(error_on_fresh_examples(models::fit_polynomial(spoilt, {}), plane) > 0.5);
    CHECK(error_on_fresh_examples(models::fit_polynomial(spoilt, {.is_robust = true}), plane) < 0.01);
}

TEST_CASE("the network and the forest learn what no plane can", "[regressors]")
{
    const Truth bend = [](double x, double y) { return std::tanh(4 * x) + 0.3 * y; };
    const models::Examples examples = examples_of(bend, 2);
    support::Random random(1);
    const double plane = error_on_fresh_examples(models::fit_polynomial(examples, {}), bend);
    CHECK(error_on_fresh_examples(models::fit_network(examples, random), bend) < plane / 2);
    CHECK(error_on_fresh_examples(models::fit_forest(examples, 30, random), bend) < plane / 2);
}

TEST_CASE("a forest does not depend on the number of threads", "[regressors]")
{
    const Truth bend = [](double x, double y) { return std::tanh(4 * x) + 0.3 * y; };
    const models::Examples examples = examples_of(bend, 2);
    const auto error = [&] {
        support::Random random(1);
        return error_on_fresh_examples(models::fit_forest(examples, 200, random), bend);
    };
    const double on_all_cores = error();
    const support::SingleThreaded single_threaded;
    CHECK(error() == on_all_cores);
}

TEST_CASE("without inputs, every learner gives a constant", "[regressors]")
{
    const models::Examples examples{{{}, {}, {}}, {5, 5, 5}, {0.5, 0.25, 0.25}};
    support::Random random(1);
    for (const models::Regressor& regressor :
         {models::fit_polynomial(examples, {true, 0.1, true}), models::fit_network(examples, random),
          models::fit_forest(examples, 3, random)}) {
        CHECK(regressor({}) == Approx(5));
        CHECK(regressor.takes(0));
    }
}

TEST_CASE("numbers from elsewhere are a regressor only if every prediction can be worked out", "[regressors]")
{
    using Kind = models::Regressor::Kind;
    const auto takes_two = [](Kind kind, const std::vector<Values>& rows) {
        return models::Regressor{kind, rows}.takes(2);
    };
    CHECK(takes_two(Kind::forest, {{1, 0.5, 6, 0, 7, 0, 0, 8, 0}}));
    for (const Values& tree : {Values{},
                               {0, 1},
                               {2, 0.5, 6, 0, 7, 0, 0, 8, 0},
                               {1, 0.5, 9, 0, 7, 0, 0, 8, 0},
                               {1, 0.5, 7, 0, 7, 0, 0, 8, 0},
                               {1, 0.5, 6, 0, 7, 3, 0, 8, 0},
                               {0, NAN, 0}}) {
        CHECK_FALSE(takes_two(Kind::forest, {tree}));
    }
    CHECK(takes_two(Kind::linear, {{1, 2, 3}}));
    CHECK_FALSE(takes_two(Kind::quadratic, {{1, 2, 3}}));
    CHECK_FALSE(takes_two(Kind::network, std::vector<Values>(4, Values(8))));
    CHECK_FALSE(takes_two(Kind::network, std::vector<Values>(5, Values(7))));
}
