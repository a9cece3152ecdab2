#include "ga/guided/surrogate.hpp"

#include "support/random.hpp"
#include "tests/ga/landscapes.hpp"
#include "tests/harness/catch.hpp"

#include <algorithm>
#include <cmath>
#include <map>

using namespace lamarck;
using problems::Assignment;
using problems::Configuration;
using problems::Gene;
using problems::Value;
using testing::Landscape;
using testing::run_search;
using testing::SearchTrace;

namespace {

Landscape with_noise(Landscape landscape)
{
    landscape.problem.is_deterministic = false;
    return landscape;
}

auto jitter(support::Random& random)
{
    return [&random](double cost, ga::Result& result) { result.costs = {cost * std::exp(0.1 * random.normal())}; };
}

std::ptrdiff_t repeats_in(std::span<const ga::Ask> asks)
{
    return std::count_if(asks.begin(), asks.end(), [](const ga::Ask& ask) { return ask.is_repeat(); });
}

/// A model of one parameter, which is told results directly.
struct OneParameterModel {
    problems::Problem problem = testing::problem_of(R"("x": {"range": [1, 100000]})");
    ga::Settings settings;
    ga::History history;
    problems::Sampler sampler{problem.space};
    ga::guided::Surrogate surrogate{{problem.space, settings, history, sampler, true}};

    void tell(std::int64_t rank, std::vector<double> costs, std::optional<double> bound = std::nullopt,
              std::size_t population = 0)
    {
        const Configuration asked{{Gene{rank}}};
        const ga::Result result{std::move(costs), bound, asked};
        const ga::TrialId trial = history.add(asked, false);
        history.record(trial, asked, result);
        surrogate.learn(trial, population, asked, result);
    }
};

} // namespace

TEST_CASE("the encoding keeps unordered values and inactive parameters apart from all others")
{
    const auto problem = testing::problem_of(R"("kind": {"values": [0, 1, 2], "ordered": false},
        "size": {"values": [8, 16, 24, 32, 64], "when": "kind > 0"})");
    const ga::guided::Encoding encoding(problem.space);
    const auto at = [&](int kind, int size) {
        return *problem.space.match(Assignment({{"kind", Value(kind)}, {"size", Value(size)}})).configuration;
    };
    const auto distance = [&](const Configuration& a, const Configuration& b) {
        return encoding.prior(true).likeliest.distance(encoding.point_of(a), encoding.point_of(b));
    };
    CHECK(distance(at(0, 8), at(1, 8)) == Approx(distance(at(0, 8), at(2, 64))));
    CHECK(distance(at(1, 8), at(1, 16)) < distance(at(1, 8), at(1, 64)));
    CHECK(distance(at(1, 16), at(1, 32)) < distance(at(1, 8), at(1, 24)));
    CHECK(encoding.prior_mean(at(1, 24)) > encoding.prior_mean(at(1, 32)));
    CHECK(encoding.prior_mean(at(0, 24)) == 0);
}

TEST_CASE("a zero among sizes lies apart from their order, and that of a plain range does not")
{
    const auto lean = [](const std::string& domain) {
        const auto problem = testing::problem_of("\"x\": " + domain);
        const ga::guided::Encoding encoding(problem.space);
        const auto from_zero = [&](std::int64_t rank) {
            return encoding.prior(true).likeliest.distance(encoding.point_of({{Gene{0}}}),
                                                           encoding.point_of({{Gene{rank}}}));
        };
        return from_zero(4) - from_zero(1);
    };
    CHECK(lean("[0, 8, 16, 32, 64]") < lean("[0, 8, 16, 24, 32]") / 2);
}

TEST_CASE("a run that was cut short counts as at least its bound, and as worse where its neighbours are")
{
    OneParameterModel model;
    model.tell(10, {1});
    model.tell(50000, {2});
    model.tell(90000, {8});
    model.tell(90002, {9});
    model.tell(11, {}, 3);
    model.tell(90001, {}, 3);
    const std::vector<float>& values = model.surrogate.posterior().process().observations().values;
    CHECK(values[4] > values[1]);
    CHECK(values[5] > values[4] + 0.5);
    CHECK(model.surrogate.posterior().ranking().size() == 4);
}

TEST_CASE("the model of a long search stays small, and keeps the best of each population and the newest")
{
    OneParameterModel model;
    model.tell(0, {1e6}, std::nullopt, 1);
    for (std::int64_t rank = 1; rank < 5000; ++rank) {
        model.tell(rank, {std::abs(static_cast<double>(rank) - 700)});
    }
    const auto& trials = model.surrogate.trials();
    CHECK(trials.size() < 400);
    CHECK(trials.front().id == 0);
    CHECK(trials.back().id == 4999);
    CHECK(model.surrogate.posterior().ranking().front().trial->id == 700);
}

TEST_CASE("guided goes on past the size of its model")
{
    const SearchTrace done = run_search(testing::valley(1), {.budget = 450, .jobs = 3});
    CHECK(done.asks.size() == 450);
    CHECK(repeats_in(done.asks) == 0);
    CHECK(done.score == 100 / *std::min_element(done.costs.begin(), done.costs.end()));
}

TEST_CASE("guided repeats late, at most one ask in five, and only where it may")
{
    support::Random random(1);
    const bool may_repeat = GENERATE(true, false);
    const std::size_t jobs = GENERATE(1, 4);
    const SearchTrace done = run_search(with_noise(testing::valley(1)), {{}, 60, jobs, may_repeat, jitter(random)});
    CHECK(repeats_in(std::span(done.asks).first(48)) == 0);
    CHECK((may_repeat ? repeats_in(done.asks) >= 6 : repeats_in(done.asks) == 0));
    CHECK(5 * repeats_in(done.asks) <= std::ssize(done.asks));
}

TEST_CASE("guided stops repeating when the repeats show no noise")
{
    const SearchTrace done = run_search(with_noise(testing::reals(1)), {.budget = 80});
    CHECK(repeats_in(done.asks) == 3);
    CHECK(done.score == 100 / *std::min_element(done.costs.begin(), done.costs.end()));
}

TEST_CASE("a small noisy space is raced, and then the search ends")
{
    support::Random random(1);
    const Landscape close{testing::problem_of(R"("x": {"range": [1, 4]})"),
                          [](const Assignment& values) { return values.get("x") == Value(3) ? 1 : 1.15; }};
    const SearchTrace done = run_search(with_noise(close), {{}, 1000, 1, true, jitter(random)});
    CHECK(done.asks.size() > 4);
    CHECK(done.asks.size() < 50);
    CHECK(done.score == 100);
}

TEST_CASE("asking for the winner does not change a search")
{
    const Landscape landscape = with_noise(testing::valley(2));
    ga::Tuner curious(landscape.problem, {.populations = 2});
    ga::Tuner patient(landscape.problem, {.populations = 2});
    support::Random random(2);
    for (int asks = 0; asks < 60; ++asks) {
        const ga::Ask ask = *curious.ask({});
        REQUIRE(patient.ask({})->proposal.configuration == ask.proposal.configuration);
        ga::Result result{.inherited = ask.proposal.configuration};
        jitter(random)(landscape.cost_of(result.inherited), result);
        curious.tell(ask, result);
        patient.tell(ask, result);
        REQUIRE(curious.winner());
    }
    CHECK(curious.winner() == patient.winner());
}

TEST_CASE("the populations of a guided search settle in different places")
{
    const Landscape landscape = testing::reals(3);
    const SearchTrace done = run_search(landscape, {{.populations = 4}, 160});
    std::map<std::size_t, std::size_t> leaders;
    std::map<std::size_t, std::size_t> turns;
    for (std::size_t index = 0; index < done.asks.size(); ++index) {
        const ga::Proposal& proposal = done.asks[index].proposal;
        ++turns[proposal.population];
        for (const ga::TrialId parent : proposal.parents) {
            REQUIRE(done.asks[parent].proposal.population == proposal.population);
        }
        if (index >= 120) {
            std::size_t& leader = leaders.emplace(proposal.population, index).first->second;
            leader = done.costs[index] < done.costs[leader] ? index : leader;
        }
    }
    REQUIRE(leaders.size() == 4);
    const ga::guided::Encoding encoding(landscape.problem.space);
    const models::Kernel kernel = encoding.prior(true).likeliest;
    const auto point_of = [&](std::size_t population) {
        return encoding.point_of(done.asks[leaders[population]].proposal.configuration);
    };
    for (std::size_t first = 0; first < 4; ++first) {
        CHECK(turns[first] >= 19);
        for (std::size_t second = 0; second < first; ++second) {
            CHECK(kernel.distance(point_of(first), point_of(second)) > 0.03 * kernel.total_weight());
        }
    }
}

TEST_CASE("guided migrants travel along the topology")
{
    const SearchTrace done = run_search(
        testing::valley(1),
        {{.populations = 3, .population_size = 4, .topology = ga::Topology::ring, .migration_interval = 1}, 200});
    std::size_t migrants = 0;
    for (const ga::Ask& ask : done.asks) {
        for (const ga::TrialId parent : ask.proposal.parents) {
            const std::size_t home = done.asks[parent].proposal.population;
            REQUIRE((home == ask.proposal.population || (home + 1) % 3 == ask.proposal.population));
            migrants += home == ask.proposal.population ? 0 : 1;
        }
    }
    CHECK(migrants > 0);
}
