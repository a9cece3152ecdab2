#include "models/loss.hpp"

#include "models/gaussian/process.hpp"
#include "tests/harness/catch.hpp"

#include <cmath>
#include <limits>

using namespace lamarck;

TEST_CASE("losses start at zero, rise with the cost and lead back to it, whatever its sign")
{
    const auto costs = GENERATE(std::vector<double>{2, 3, 8}, std::vector<double>{-8, -3, -2},
                                std::vector<double>{-1, 0, 5}, std::vector<double>{0, 1e-9, 1e300});
    const models::LossScale scale(costs);
    CHECK(scale.loss_of(costs[0]) == 0);
    CHECK(scale.loss_of(costs[1]) < scale.loss_of(costs[2]));
    CHECK(scale.loss_of(costs[2]) < scale.loss_of(std::numeric_limits<double>::infinity()));
    CHECK(std::abs(scale.cost_of(scale.loss_of(costs[2])) / costs[2] - 1) < 1e-9);
}

TEST_CASE("a Gaussian process carries a trend beyond its observations")
{
    const models::Kernel kernel{{models::Metric::rough}, {1}, 0.01F, 0, 0.001F};
    models::Observations observations{models::Points(2)};
    for (const float trend : {-1.0F, 0.0F, 1.0F, 2.0F}) {
        observations.add(std::vector<float>{trend + 1, trend}, -0.5 * trend);
    }
    const models::GaussianProcess process(kernel, observations);
    models::Points far(2);
    far.add(std::vector<float>{9, 10});
    CHECK(std::abs(process.means(far)[0] + 5) < 0.2);
    CHECK(std::abs(process.predict(far)[0].mean - process.means(far)[0]) < 1e-4);
    CHECK(process.predict(far)[0].deviation < 1);
}
