#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include "problems/provenance.hpp"
#include "support/text.hpp"

#include <cmath>

using namespace lamarck;
using namespace lamarck::problems;
using testing::has;
using testing::problem_from;

namespace {

using Changes = std::vector<std::pair<std::string, std::string>>;

Goal goal_with(const std::string& members)
{
    return problem_from(R"({"parameters": {"n": [1, 2]}, )" + members + "}").goal;
}

std::string validated(const Goal& goal, const std::vector<Metrics>& samples, const Assignment& options = {})
{
    Outcome outcome;
    outcome.samples = samples;
    goal.validate(outcome, options);
    return outcome.is_ok() ? "ok" : name_of(outcome.status) + ": " + outcome.message;
}

constexpr std::string_view k_recorded = R"({"parameters": {"n": [1, 2], "m": [3]}, "derived": {"d": "n + 1"},
    "constraints": ["n < 9"], "check": ["time < 5"], "objective": {"minimize": "time"},
    "stages": [{"run": ["./a", "{n}"], "env": {"A": "1", "B": "2"}, "timeout": 10}]})";

Problem changed(const std::string& from, const std::string& to)
{
    REQUIRE(support::contains(k_recorded, from));
    return problem_from(support::replace_all(k_recorded, from, to));
}

} // namespace

TEST_CASE("a lower cost is better in either direction")
{
    const Goal energy = goal_with(R"("objective": {"minimize": "time * power"})");
    CHECK(energy.needed_metrics == std::vector<std::string>{"time", "power"});
    CHECK(energy.costs({{{"time", 2}, {"power", 100}}, {{"time", 1}}}, {}) == std::vector{200.0});
    CHECK(energy.gain(50, 200) == 4);
    CHECK_FALSE(energy.gain(-1, 200));

    const Goal rate = goal_with(R"("objective": {"maximise": "n / time"})");
    CHECK(!rate.read_options.empty());
    CHECK(rate.needed_metrics == std::vector<std::string>{"time"});
    CHECK(rate.costs({{{"time", 0.5}}}, Assignment({{"n", Value(2)}})) == std::vector{-4.0});
    CHECK(rate.gain(-4, -2) == 2);
}

TEST_CASE("what cannot be a measurement fails the outcome, in any of its samples")
{
    const Goal goal = goal_with(R"("objective": {"minimize": "time / work"})");
    const Metrics good{{"time", 1}, {"work", 1}};
    CHECK(validated(goal, {good}) == "ok");
    CHECK(validated(goal, {good, {{"time", 1}}}) == "run_failed: the metric 'work' is missing");
    CHECK_THAT(validated(goal, {{{"time", 1}, {"work", 0}}}),
               has("run_failed: the objective 'time / work' is no number"));
    for (const double time : {0.0, -1.0, std::nan(""), HUGE_VAL}) {
        CHECK_THAT(validated(goal, {good, {{"time", time}, {"work", 1}}}), has("run_failed: the metric 'time' is"));
    }
}

TEST_CASE("a check rejects wrong answers, and NaN however it is phrased")
{
    for (const std::string check : {"error < 1e-6", "not error >= 1e-6"}) {
        const Goal goal = goal_with(R"("check": ")" + check + "\"");
        CHECK(validated(goal, {{{"time", 1}, {"error", 1e-7}}}) == "ok");
        CHECK(validated(goal, {{{"time", 1}, {"error", 0.5}}}) ==
              "wrong_output: the check '" + check + "' fails with error = 0.5");
        CHECK_THAT(validated(goal, {{{"time", 1}, {"error", std::nan("")}}}), has("wrong_output"));
        CHECK_THAT(validated(goal, {{{"time", 1}}}), has("'error' is missing"));
    }
}

TEST_CASE("a check on an inactive parameter fails, and a failed outcome keeps its status")
{
    const Goal goal = goal_with(R"("check": "time < n")");
    CHECK_THAT(validated(goal, {{{"time", 5}}}), has("wrong_output") && has("no value for n"));
    CHECK(validated(goal_with(R"("check": "n is None or time < n")"), {{{"time", 5}}}) == "ok");
    CHECK_THAT(validated(goal, {{{"time", 5}}}, Assignment({{"n", Value(2)}})), has("wrong_output"));
    Outcome outcome{Status::timeout, {{{"time", 0}}}};
    goal.validate(outcome, {});
    CHECK(outcome.status == Status::timeout);
}

TEST_CASE("statuses read back, in any letter case")
{
    for (const std::string& name : status_names()) {
        CHECK(name_of(parse_status(name).value()) == name);
    }
    CHECK(parse_status("Out of Memory") == Status::out_of_memory);
    CHECK_FALSE(parse_status("fine"));
}

TEST_CASE("the recipe changes with what a result means")
{
    const Changes changes{{"./a", "./b"},
                          {R"("A": "1")", R"("A": "2")"},
                          {"n + 1", "n + 2"},
                          {"time < 5", "time < 4"},
                          {"minimize", "maximize"},
                          {R"("m")", R"("k")"},
                          {"[3]", R"({"values": [3], "virtual": true})"},
                          {R"("check")", R"("fixed": {"f": 1}, "check")"}};
    for (const auto& [from, to] : changes) {
        CAPTURE(to);
        CHECK(recipe_of(changed(from, to)) != recipe_of(problem_from(k_recorded)));
    }
}

TEST_CASE("the recipe stays with what is only tried or spelt otherwise")
{
    const Changes changes{{"[1, 2]", "[1, 2, 4]"},
                          {"n < 9", "n < 2"},
                          {"10", R"(20, "memory": "1G")"},
                          {R"("A": "1", "B": "2")", R"("B": "2", /* first */ "A": "1")"},
                          {R"("n": [1, 2], "m": [3])", R"("m": [3], "n": [1, 2])"},
                          {R"(["time < 5"])", R"("time < 5")"},
                          {R"("check")", R"("fixed": {}, "check")"},
                          {R"("objective": {"minimize": "time"})", R"("baseline": {"n": 1, "m": 3})"}};
    const Problem recorded = problem_from(k_recorded);
    for (const auto& [from, to] : changes) {
        CAPTURE(to);
        CHECK(recipe_of(changed(from, to)) == recipe_of(recorded));
        CHECK((limits_of(changed(from, to)) == limits_of(recorded)) == (from != "10"));
    }
}

TEST_CASE("differences of provenance are named one by one")
{
    using support::digest_of;
    using Phrases = std::vector<std::string>;
    const Provenance recorded{"cpu", digest_of("r"), {{"a.c", digest_of("1")}, {"k.h", digest_of("2")}}};
    CHECK(differences(recorded, recorded).empty());

    Provenance now = {"gpu", recorded.recipe, {{"b.c", digest_of("1")}, {"k.h", digest_of("4")}}};
    CHECK(differences(recorded, now) ==
          Phrases{"the platform was 'cpu' and is now 'gpu'", "a.c is gone", "k.h has changed", "b.c is new"});
    now = {"cpu", digest_of("s"), {}};
    CHECK(differences(recorded, now) == Phrases{"the problem's commands, options, checks or objective have changed"});
}
