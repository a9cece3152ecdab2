#include "ga/strategy/operators.hpp"

#include "ga/reduction.hpp"
#include "ga/strategy/topology.hpp"
#include "support/random.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include <map>
#include <set>

using namespace lamarck;
using problems::Configuration;
using problems::Domain;
using problems::Gene;
using problems::Value;

namespace {

constexpr int k_draws = 20000;

std::map<std::int64_t, double> shares_of_moves(const Domain& domain, std::uint64_t from)
{
    support::Random random(1);
    std::map<std::int64_t, double> shares;
    for (int i = 0; i < k_draws; ++i) {
        const Gene gene = ga::mutate_gene(domain, domain.at(from), random);
        shares[static_cast<std::int64_t>(domain.rank(gene) - from)] += 1.0 / k_draws;
    }
    return shares;
}

std::vector<double> fitness(const std::vector<double>& costs)
{
    std::vector<ga::Individual> individuals;
    individuals.reserve(costs.size());
    for (const double cost : costs) {
        individuals.push_back({{}, cost});
    }
    return ga::fitness_of(individuals);
}

} // namespace

TEST_CASE("a Boolean flips, and a small or unordered domain takes any other value")
{
    CHECK(shares_of_moves(Domain::list({Value(false), Value(true)}, true), 0).at(1) == Approx(1));
    for (const Domain& domain :
         {Domain::range(Value(1), Value(8), Value(1), true), Domain::range(Value(1), Value(20), Value(1), false)}) {
        const auto shares = shares_of_moves(domain, 3);
        CHECK(shares.size() == domain.size() - 1);
        CHECK_FALSE(shares.contains(0));
        CHECK(shares.at(4) == Approx(1.0 / static_cast<double>(domain.size() - 1)).margin(0.01));
    }
}

TEST_CASE("a large domain moves one or two steps, or one time in five is drawn afresh")
{
    const Domain domain = Domain::range(Value(112), Value(1000000000), Value(32), true);
    const auto shares = shares_of_moves(domain, 1000);
    for (const int move : {-2, -1, 1, 2}) {
        CHECK(shares.at(move) == Approx(0.2).margin(0.01));
    }
    CHECK(shares_of_moves(domain, 0).at(0) == Approx(0.4).margin(0.01));
    CHECK(shares_of_moves(Domain::interval(0, 1, Domain::Scale::linear), 500000).at(31250) == Approx(0.2).margin(0.01));
}

TEST_CASE("mutation changes exactly one gene, and never an inactive or constant one")
{
    const auto problem = testing::problem_from(R"({"parameters": {
        "a": [1, 2, 3], "b": [false, true], "one": [5], "off": {"values": [1, 2], "when": "one == 0"}}})");
    support::Random random(2);
    std::set<std::size_t> changed;
    for (int i = 0; i < 200; ++i) {
        const Configuration before{{Gene{0}, Gene{0}, Gene{0}, Gene::inactive}};
        Configuration after = before;
        ga::mutate(problem.space, after, random);
        int count = 0;
        for (std::size_t slot = 0; slot < 4; ++slot) {
            if (after.genes[slot] != before.genes[slot]) {
                changed.insert(slot);
                ++count;
            }
        }
        REQUIRE(count == 1);
    }
    CHECK(changed == std::set<std::size_t>{0, 1});
}

TEST_CASE("crossover takes each gene from either parent, independently")
{
    const Configuration mother{{Gene{0}, Gene{0}, Gene::inactive, Gene{5}}};
    const Configuration father{{Gene{1}, Gene{1}, Gene{7}, Gene::inactive}};
    support::Random random(3);
    std::map<std::vector<Gene>, double> shares;
    for (int i = 0; i < k_draws; ++i) {
        shares[ga::cross(mother, father, random).genes] += 1.0 / k_draws;
    }
    CHECK(shares.size() == 4);
    for (const auto& [genes, share] : shares) {
        CHECK(share == Approx(0.25).margin(0.015));
        CHECK(genes[2] == Gene{7});
        CHECK(genes[3] == Gene{5});
    }
}

TEST_CASE("fitness is the inverse of a time, and stays positive for every other kind of objective")
{
    CHECK(fitness({1, 2, 4}) == std::vector<double>{1, 0.5, 0.25});
    CHECK(fitness({-30, -10}) == std::vector<double>{30, 10});
    CHECK(fitness({-1, 0, 5}) == std::vector<double>{3, 2, 1});
}

TEST_CASE("migrants go round a ring, or everywhere, or nowhere")
{
    using Routes = std::vector<std::vector<std::size_t>>;
    CHECK(ga::migration_routes(ga::Topology::ring, 3) == Routes{{1}, {2}, {0}});
    CHECK(ga::migration_routes(ga::Topology::complete, 3) == Routes{{1, 2}, {2, 0}, {0, 1}});
    CHECK(ga::migration_routes(ga::Topology::none, 2) == Routes(2));
    CHECK(ga::migration_routes(ga::Topology::ring, 1) == Routes(1));
}

TEST_CASE("a reduction finds the few parameters that matter among many, in few tests")
{
    std::string parameters;
    for (int i = 0; i < 200; ++i) {
        parameters += (i == 0 ? "\"p" : ", \"p") + std::to_string(i) + "\": [0, 1]";
    }
    const auto problem = testing::problem_from(R"({"parameters": {)" + parameters + "}}");
    const Configuration baseline{std::vector(200, Gene{0})};
    const Configuration start{std::vector(200, Gene{1})};
    const ga::Reduction reduction(problem.space, baseline);
    std::set<support::Digest> tested;
    const Configuration reduced = reduction.reduce(start, reduction.changed(start), [&](const Configuration& simpler) {
        REQUIRE(tested.insert(simpler.digest()).second);
        const auto has = [&](std::size_t slot) { return simpler.genes[slot] == Gene{1}; };
        return has(7) && has(150) && (has(60) || has(61));
    });
    CHECK(reduction.changed(reduced) == ga::Reduction::Group{7, 61, 150});
    CHECK(tested.size() < 60);
}
