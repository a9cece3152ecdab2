#include "ga/tuner.hpp"

#include "support/random.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include <functional>
#include <map>
#include <set>

using namespace lamarck;
using problems::Assignment;
using problems::Outcome;
using problems::Value;

namespace {

using Measure = std::function<Outcome(const Assignment&)>;

const char* const k_small = R"({"deterministic": true,
    "parameters": {"a": {"range": [1, 6]}, "b": {"range": [1, 6]}, "mode": ["x", "y"],
                   "c": {"values": [1, 2, 3], "when": "mode == 'y'"}},
    "constraints": ["a <= b"], "baseline": {"a": 2, "b": 5, "mode": "x"}})";

const char* const k_wide = R"({"deterministic": true, "parameters": {"a": {"range": [0, 30]}, "b": {"range": [0, 30]},
    "c": {"range": [0, 30]}, "d": {"range": [0, 30]}, "e": {"range": [0, 30]}, "f": {"range": [0, 30]}}})";

Outcome bowl(const Assignment& values)
{
    double time = 1;
    for (const auto& [name, value] : values) {
        time += value.is_number() ? (value.real() - 4) * (value.real() - 4) : 0;
    }
    return {.samples = {{{"time", time}}}};
}

struct Search {
    std::vector<ga::Ask> asks;
    double best = 0;
    bool is_proven_exhausted = false;
};

/// Keeps `jobs` asks in flight, and tells them in a shuffled order.
Search search(const problems::Problem& problem, const ga::Settings& settings, std::size_t budget,
              const Measure& measure = bowl, std::size_t jobs = 1)
{
    ga::Tuner tuner(problem, settings);
    support::Random order(settings.seed, 99);
    Search result;
    std::vector<ga::Ask> open;
    do {
        while (open.size() < jobs && result.asks.size() < budget) {
            const auto ask = tuner.ask({budget - result.asks.size()});
            if (!ask) {
                break;
            }
            result.asks.push_back(*ask);
            open.push_back(*ask);
        }
        if (open.empty()) {
            break;
        }
        order.shuffle(open);
        const auto& asked = open.back().proposal.configuration;
        tuner.tell(open.back(), ga::result_of(problem, asked, measure(problem.space.searched(asked))));
        open.pop_back();
    } while (true);
    result.best = tuner.winner() ? tuner.history()[*tuner.winner()].median : -1;
    result.is_proven_exhausted = tuner.is_proven_exhausted();
    return result;
}

std::vector<std::string> texts(const problems::Problem& problem, const Search& done)
{
    std::vector<std::string> all;
    all.reserve(done.asks.size());
    for (const ga::Ask& ask : done.asks) {
        all.push_back(problem.space.searched(ask.proposal.configuration).str());
    }
    return all;
}

ga::StrategyKind strategy(std::size_t index)
{
    return static_cast<ga::StrategyKind>(index);
}

} // namespace

TEST_CASE("every strategy asks for each valid configuration exactly once, the baseline first, and then ends")
{
    const auto problem = testing::problem_from(k_small);
    const auto kind = strategy(GENERATE(range<std::size_t>(0, ga::strategy_names().size())));
    const std::size_t populations = GENERATE(1, 5);
    const std::size_t jobs = GENERATE(1, 7);
    const bool all_fail = GENERATE(false, true);
    const Measure fail = [](const Assignment&) { return Outcome{.status = problems::Status::build_failed}; };
    const Search done = search(problem, {.strategy = kind, .populations = populations, .topology = ga::Topology::ring},
                               1000, all_fail ? fail : bowl, jobs);
    const std::vector<std::string> asked = texts(problem, done);
    CHECK(asked.front() == "a=2 b=5 mode=x");
    CHECK(asked.size() == 84);
    CHECK(std::set(asked.begin(), asked.end()).size() == 84);
    for (const ga::Ask& ask : done.asks) {
        const auto& configuration = ask.proposal.configuration;
        REQUIRE(problem.space.match(problem.space.searched(configuration)).configuration == configuration);
    }
    CHECK(done.is_proven_exhausted);
    CHECK(done.best == (all_fail ? -1 : 1));
}

TEST_CASE("a seed replays a search, and another seed does not")
{
    const auto problem = testing::problem_from(k_wide);
    const auto kind = strategy(GENERATE(range<std::size_t>(0, ga::strategy_names().size())));
    const auto with_seed = [&](std::uint64_t seed) {
        return texts(problem, search(problem, {.strategy = kind, .seed = seed, .populations = 3}, 150));
    };
    CHECK(with_seed(5) == with_seed(5));
    CHECK(with_seed(5) != with_seed(6));
}

TEST_CASE("a strategy takes its options from the settings")
{
    const auto problem = testing::problem_from(k_wide);
    ga::Settings settings{.strategy = GENERATE(ga::StrategyKind::guided, ga::StrategyKind::classic)};
    const auto usual = texts(problem, search(problem, settings, 40));
    settings.guided.breeding.children = 5;
    settings.classic.mutation_chance = 1;
    CHECK(texts(problem, search(problem, settings, 40)) != usual);
}

TEST_CASE("classic beats random search where there is something to learn")
{
    const auto problem = testing::problem_from(k_wide);
    double classic = 0;
    double random = 0;
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        classic += search(problem, {.strategy = ga::StrategyKind::classic, .seed = seed}, 300).best;
        random += search(problem, {.strategy = ga::StrategyKind::random, .seed = seed}, 300).best;
    }
    CHECK(classic < 0.6 * random);
}

TEST_CASE("a classic population breeds after its first generation, and starts afresh after five without progress")
{
    const auto problem = testing::problem_from(k_wide);
    const Measure flat = [](const Assignment&) { return Outcome{.samples = {{{"time", 1}}}}; };
    for (const ga::Ask& ask : search(problem, {.strategy = ga::StrategyKind::classic}, 300, flat).asks) {
        const bool is_fresh = ask.proposal.generation % 6 == 0;
        REQUIRE(ask.proposal.origin == (is_fresh ? ga::Origin::random : ga::Origin::offspring));
        REQUIRE(ask.proposal.parents.size() == (is_fresh ? 0 : 2));
    }
}

TEST_CASE("the best of a classic population survives, and failed individuals never breed")
{
    const auto problem = testing::problem_from(k_wide);
    std::vector<bool> worked;
    const Measure measure = [&](const Assignment& values) {
        worked.push_back(worked.empty() || values.get("a").integer() % 3 != 0);
        return worked.back() ? Outcome{.samples = {{{"time", worked.size() == 1 ? 1e-3 : 1}}}}
                             : Outcome{.status = problems::Status::run_failed};
    };
    std::size_t last_generation_of_best = 0;
    for (const ga::Ask& ask :
         search(problem, {.strategy = ga::StrategyKind::classic, .generations = 200}, 50, measure).asks) {
        for (const ga::TrialId parent : ask.proposal.parents) {
            REQUIRE(worked[parent]);
            last_generation_of_best = parent == 0 ? ask.proposal.generation : last_generation_of_best;
        }
    }
    CHECK(last_generation_of_best >= 5);
}

TEST_CASE("individuals inherit repairs, and a repaired configuration counts as known")
{
    const auto problem = testing::problem_from(k_wide);
    const Measure repairing = [](const Assignment& values) {
        Outcome outcome = bowl(values);
        outcome.repairs = Assignment({{"a", Value(17)}, {"b", Value(99)}, {"other", Value(true)}});
        return outcome;
    };
    const Search done = search(problem, {.strategy = ga::StrategyKind::classic}, 200, repairing);
    std::set<std::string> repaired;
    double children = 0;
    double with_repair = 0;
    for (const ga::Ask& ask : done.asks) {
        Assignment values = problem.space.searched(ask.proposal.configuration);
        REQUIRE_FALSE(repaired.contains(values.str()));
        if (ask.proposal.origin == ga::Origin::offspring) {
            children += 1;
            with_repair += values.get("a") == Value(17) ? 1 : 0;
        }
        values.set("a", Value(17));
        repaired.insert(values.str());
    }
    CHECK(with_repair / children > 0.85);
}

TEST_CASE("parents come from another population only along the topology")
{
    const auto problem = testing::problem_from(k_wide);
    const auto sources_of_second = [&](ga::Topology topology) {
        const ga::Settings settings{.strategy = ga::StrategyKind::classic, .populations = 4, .topology = topology};
        const Search done = search(problem, settings, 330);
        std::set<std::size_t> sources;
        for (const ga::Ask& ask : done.asks) {
            for (const ga::TrialId parent :
                 ask.proposal.population == 1 ? ask.proposal.parents : std::vector<ga::TrialId>()) {
                sources.insert(done.asks[parent].proposal.population);
            }
        }
        return sources;
    };
    CHECK(sources_of_second(ga::Topology::none) == std::set<std::size_t>{1});
    CHECK(sources_of_second(ga::Topology::ring) == std::set<std::size_t>{0, 1});
    CHECK(sources_of_second(ga::Topology::complete).size() > 2);
}

TEST_CASE("adopted results are not asked for again, and a foreign one never wins")
{
    const auto problem = testing::problem_from(k_small);
    ga::Tuner tuner(problem, {.strategy = strategy(GENERATE(range<std::size_t>(0, ga::strategy_names().size())))});
    tuner.adopt(*problem.baseline, {{0.001}, std::nullopt, *problem.baseline}, true);
    CHECK_FALSE(tuner.winner());
    std::size_t asks = 0;
    while (const auto ask = tuner.ask({})) {
        REQUIRE(ask->proposal.configuration != *problem.baseline);
        tuner.tell(*ask, {{1.0 + static_cast<double>(asks++)}, std::nullopt, ask->proposal.configuration});
    }
    CHECK(asks == 83);
    CHECK(tuner.winner() == 1);
}

TEST_CASE("a winner whose repeat fails gives way to the next")
{
    const problems::Configuration first{{problems::Gene{0}}};
    const problems::Configuration second{{problems::Gene{1}}};
    ga::History history;
    history.record(history.add(first, false), first, {{2}, std::nullopt, first});
    history.record(history.add(second, false), second, {{1}, std::nullopt, second});
    CHECK(history.best() == 1);
    history.record(1, second, {{}, std::nullopt, second});
    CHECK(history.best() == 0);
}
