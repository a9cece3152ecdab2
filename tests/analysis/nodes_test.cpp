#include "analysis/nodes.hpp"
#include "support/random.hpp"
#include "tests/harness/catch.hpp"

#include <cmath>
#include <set>

using namespace lamarck;

namespace {

struct Cluster {
    std::size_t nodes = 3;
    double slowdown = 1; ///< Of node 0.
    double drift = 0;    ///< Of all nodes, per round.
};

/// Those that are called slow after any of the rounds, under 5 % noise with a few disturbed runs.
std::set<std::string> ever_reported(const Cluster& cluster, int rounds, std::uint64_t seed)
{
    support::Random random(seed);
    std::vector<analysis::NodeTime> times;
    std::set<std::string> reported;
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t node = 0; node < cluster.nodes; ++node) {
            const double noise = std::exp(0.05 * random.normal()) * (random.below(20) == 0 ? 2 : 1);
            times.push_back(
                {std::to_string(node), noise * (1 + cluster.drift * round) * (node == 0 ? cluster.slowdown : 1)});
        }
        for (const analysis::NodeSpeed& speed : analysis::compare_nodes(times)) {
            if (speed.is_slow) {
                reported.insert(speed.node);
            }
        }
    }
    return reported;
}

} // namespace

TEST_CASE("equal nodes are seldom called slow, however often one looks", "[nodes]")
{
    for (const Cluster& cluster : {Cluster{2}, Cluster{3}, Cluster{8}, Cluster{3, 1, 0.05}}) {
        int alarms = 0;
        for (std::uint64_t seed = 0; seed < 100; ++seed) {
            alarms += ever_reported(cluster, 10, seed).empty() ? 0 : 1;
        }
        CHECK(alarms <= 5);
    }
}

TEST_CASE("a node that is a quarter slower is found, and no other", "[nodes]")
{
    int found = 0;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        found += ever_reported({4, 1.25}, 10, seed) == std::set<std::string>{"0"} ? 1 : 0;
    }
    CHECK(found >= 90);
}

TEST_CASE("one slow run makes a node suspect and not slow", "[nodes]")
{
    const std::vector<analysis::NodeTime> times{{"a", 1}, {"b", 2}, {"c", 1.01}};
    const auto speeds = analysis::compare_nodes(times);
    CHECK((speeds.at(1).is_suspect && !speeds.at(1).is_slow && !speeds.at(2).is_suspect));
    CHECK(speeds.at(1).slowdown.estimate == Approx(2).margin(0.02));
    CHECK(analysis::compare_nodes(std::span(times).first(1)).empty());
}
