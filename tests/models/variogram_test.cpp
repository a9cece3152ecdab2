#include "models/variogram.hpp"

#include "tests/harness/catch.hpp"

using namespace lamarck;

TEST_CASE("a variogram recovers the slopes that pairs show, and gives the usual one to the rest", "[variogram]")
{
    std::vector<models::ObservedPair> pairs;
    for (int first = 0; first < 4; ++first) {
        for (int second = first == 0 ? 1 : 0; second < 4; ++second) {
            pairs.push_back({{1.0 * first, 1.0 * second, 0}, 0.01 * first + 2.0 * second});
        }
    }
    const models::Variogram variogram(pairs, 3, 7);
    CHECK(std::abs(variogram.dissimilarity(std::vector{1.0, 0.0, 0.0}) - 0.01) < 0.002);
    CHECK(std::abs(variogram.dissimilarity(std::vector{0.0, 1.0, 0.0}) - 2) < 0.1);
    CHECK(variogram.dissimilarity(std::vector{0.0, 0.0, 1.0}) == variogram.usual_slope());
    CHECK(models::Variogram({}, 2, 7).dissimilarity(std::vector{1.0, 0.5}) == 10.5);
}
