#include "lamarck/search.hpp"
#include "lamarck/store.hpp"
#include "results/reader.hpp"
#include "results/storage/lock.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include <cmath>
#include <set>

namespace lamarck {
using testing::has;
using testing::Scratch;
namespace {

Space small_space(const std::string& name = "small")
{
    return Space::from_json(name, R"({
        "family": "bowls", "deterministic": true,
        "parameters": {"x": {"range": [1, 6]}, "tiled": [false, true],
                       "tile": {"values": [0.5, "all"], "when": "tiled"}},
        "derived": {"twice": "2 * x"}, "constraints": "x != 2", "baseline": {"x": 1, "tiled": false},
        "objective": {"maximize": "rate"}, "check": "error < 1"})");
}

Metrics measure(const Configuration& config)
{
    const auto x = static_cast<double>(std::get<std::int64_t>(config.at("x")));
    return {{"rate", 20 - std::abs(x - 4) + (config.contains("tile") ? 0 : 0.5)}, {"error", 0}};
}

std::vector<Configuration> run_out(Search search)
{
    std::vector<Configuration> asked;
    while (const auto ask = search.ask()) {
        asked.push_back(ask->config);
        search.tell(ask->id, measure(ask->config));
    }
    return asked;
}

std::string last_stop_reason(const std::filesystem::path& database)
{
    return name_of(results::Snapshot(database).reader().searches().front().stop_reason.value());
}

} // namespace

TEST_CASE("a space describes, checks and draws its configurations", "[api]")
{
    const Space space = small_space();
    CHECK(space.name() == "small");
    CHECK(space.parameters() == std::vector<std::string>{"x", "tiled", "tile"});
    CHECK(space.size() == 15U);
    CHECK(space.baseline() == Configuration{{"x", 1}, {"tiled", false}});
    CHECK(space.options({{"x", 3}, {"tiled", true}, {"tile", "all"}}) ==
          Configuration{{"x", 3}, {"tiled", true}, {"tile", "all"}, {"twice", 6}});
    CHECK_FALSE(space.contains({{"x", 2}, {"tiled", false}}));
    CHECK_THROWS_WITH(space.options({{"x", 2}, {"tiled", false}}), has("x != 2"));

    const std::vector<Configuration> all = space.sample(100, 1);
    CHECK(std::set(all.begin(), all.end()).size() == 15);
    for (const Configuration& config : all) {
        CHECK(space.contains(config));
    }
    CHECK(space.sample(4, 7) == space.sample(4, 7));
    CHECK_FALSE(Space::from_json("real", R"({"parameters": {"x": {"interval": [0, 1]}}})").size());
}

TEST_CASE("a search finds the best, and the store has what it was told", "[api]")
{
    const Scratch scratch;
    const std::vector<Configuration> asked = run_out(Search(small_space(), scratch / "a.db"));
    CHECK(asked.size() == 15);
    CHECK(last_stop_reason(scratch / "a.db") == "exhausted");
    CHECK(run_out(Search(small_space(), scratch / "b.db")) == asked);

    const Store store(scratch / "a.db");
    CHECK(store.problems() == std::vector<std::string>{"small"});
    CHECK(store.best().value().config == Configuration{{"x", 4}, {"tiled", false}});
    CHECK(store.best().value().objective == 20.5);
    const std::vector<Trial> trials = store.trials("small");
    REQUIRE(trials.size() == asked.size());
    for (std::size_t i = 0; i < asked.size(); ++i) {
        CHECK(trials[i].config == asked[i]);
        CHECK(trials[i].metrics == measure(asked[i]));
    }
}

TEST_CASE("open asks are told in any order, and a bad answer leaves its ask open", "[api]")
{
    const Scratch scratch;
    Search search(small_space(), scratch / "a.db", {.strategy = "random"});
    const std::vector<Ask> asks{search.ask().value(), search.ask().value(), search.ask().value(), search.ask().value()};
    CHECK_THROWS_WITH(search.tell(asks[3].id, {{"rate", 1}}), has("'error'"));
    CHECK_THROWS_AS(search.fail(asks[3].id, Status::ok), InputError);
    CHECK(search.tell(asks[3].id, {{"rate", 99}, {"error", 5}}).status == Status::wrong_output);
    CHECK_THROWS_WITH(search.tell(asks[3].id, measure(asks[3].config)), has("is not open"));
    CHECK(search.tell(asks[0].id, {{"rate", std::nan("")}, {"error", 0}}).status == Status::run_failed);
    CHECK(search.fail(asks[2].id, Status::build_failed, "no licence").message == "no licence");
    CHECK_FALSE(search.best());

    const Trial told = search.tell(asks[1].id, measure(asks[1].config), {{"padding", 8}});
    CHECK(told.repairs == Configuration{{"padding", 8}});
    CHECK(search.best().value().number == told.number);
    CHECK(Store(scratch / "a.db").trials().size() == 4);
}

TEST_CASE("told seconds give cutoffs, and end a search at its cost budget", "[api]")
{
    const Scratch scratch;
    Search search(Space::from_json("t", R"({"parameters": {"x": {"range": [1, 99]}}, "deterministic": true})"),
                  scratch / "a.db", {.cost_budget = 100});
    const Ask first = search.ask().value();
    CHECK_THROWS_WITH(search.tell(first.id, {{"time", 10}}), has("seconds"));
    search.tell(first.id, {{"time", 10}}, {}, 10);
    std::size_t asks = 0;
    for (; const auto ask = search.ask(); ++asks) {
        REQUIRE(ask->cutoff.value() == Approx(12));
        CHECK(search.time_out(ask->id, {{"time", 12}}, 12).status == Status::timeout);
    }
    CHECK(asks == 8);
}

TEST_CASE("a search builds on stored results, and inherits from its family", "[api]")
{
    const Scratch scratch;
    run_out(Search(small_space(), scratch / "a.db", {.budget = 9}));
    CHECK(last_stop_reason(scratch / "a.db") == "budget");
    CHECK(run_out(Search(small_space(), scratch / "a.db")).size() == 6);

    CHECK_THAT(Search(small_space("other"), scratch / "a.db").notes().at(0), has("Inheriting from small"));
    CHECK(last_stop_reason(scratch / "a.db") == "closed");
    CHECK(Search(small_space("other"), scratch / "a.db", {.inherits = false}).notes().empty());
    CHECK_THROWS_WITH(Store(scratch / "a.db").best(), has("small"));
}

TEST_CASE("a search is the only writer, and can be stopped from outside", "[api]")
{
    const Scratch scratch;
    {
        const Space wide = Space::from_json("wide", R"({"parameters": {"x": {"range": [1, 1e9]}}})");
        Search search(wide, scratch / "a.db", {.budget = 1'000'000'000, .strategy = "random"});
        CHECK_THROWS_AS(Search(wide, scratch / "a.db"), Error);
        results::WriteLock::ask_to_stop(scratch / "a.db");
        CHECK(testing::eventually([&] { return !search.ask(); }));
    }
    CHECK(last_stop_reason(scratch / "a.db") == "interrupted");
}

TEST_CASE("bad input to the library is an InputError that names it", "[api]")
{
    const Scratch scratch;
    CHECK_THROWS_AS(Space::from_file(scratch / "none.json"), InputError);
    CHECK_THROWS_WITH(Space::from_json("p", R"({"parameter": {}})"), has("p:1") && has("'parameters'"));
    CHECK_THROWS_WITH(Space::from_json("p", R"({"extends": "q.json"})"), has("from_file"));
    CHECK_THROWS_WITH(Search(small_space(), scratch / "a.db", {.strategy = "clasic"}), has("'classic'"));
    CHECK_THROWS_WITH(Search(small_space(), scratch / "a.db", {.budget = 0}), has("budget"));
    CHECK_FALSE(std::filesystem::exists(scratch / "a.db"));
    CHECK_THROWS_AS(Store(scratch.write("text.db", "no database")), InputError);
}

} // namespace lamarck
