#include "problems/space/sampler.hpp"
#include "results/exchange/import.hpp"
#include "results/exchange/metric_columns.hpp"
#include "results/readings.hpp"
#include "results/writer.hpp"
#include "support/random.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include <cmath>

using namespace lamarck;

namespace {

const char* const k_awkward = R"({"name": "p", "parameters": {
    "b": [false, true], "a_b": ["x,y", "}", "\"q\":", "back\\"], "ab": {"range": [1, 5], "when": "b"},
    "a": {"interval": [0.001, 1000]}, "z": [0.5, 2, 1e30]}, "constraints": ["z != 2 or b"]})";

const char* const k_narrower = R"({"name": "p", "parameters": {
    "b": [false, true], "a_b": ["x,y", "back\\", "new"], "ab": {"range": [2, 5], "when": "b and z < 5"},
    "a": {"interval": [0.001, 700]}, "z": [0.5, 2.0, 1e30]}, "constraints": ["z != 0.5 or b"]})";

void store_draws(results::Writer& writer, const problems::Problem& problem, std::uint64_t seed)
{
    const results::Revision revision = writer.revision_for("p", {});
    const results::SearchKey search = writer.add_search({.revision = revision.key, .definition = problem.definition});
    problems::Sampler sampler(problem.space);
    support::Random random(seed);
    results::Transaction transaction = writer.begin();
    for (int draw = 0; draw < 200; ++draw) {
        problems::Outcome outcome{.samples = {{{"time", 1 + random.unit()}}}};
        if (random.chance(0.2)) {
            outcome.repairs.set("z", problems::Value(1e30));
        }
        if (random.chance(0.2)) {
            outcome.fail(problems::Status::run_failed, "");
        }
        writer.add_trial({search, problem, sampler.draw(random), outcome}, results::Lineage{.population = 3});
    }
    transaction.commit();
}

} // namespace

TEST_CASE("readings agree with whole trials, whatever their text and however the space has changed")
{
    const testing::Scratch scratch;
    results::Writer writer(scratch / "a.db");
    std::uint64_t seed = 0;
    for (const char* const text : {k_awkward, k_narrower, k_awkward}) {
        store_draws(writer, scratch.problem(text), ++seed);
        const results::Selection selection = results::select(writer.reader(), {});
        const std::vector<results::Reading> readings = results::readings_of(writer.reader(), selection);
        std::size_t held = 0;
        writer.reader().each_trial(selection.revision.key, [&](const results::Trial& trial) {
            if (const auto configuration = results::configuration_of(trial, selection.problem)) {
                const results::Reading& reading = readings.at(held++);
                REQUIRE(reading.trial == trial.key);
                REQUIRE(reading.configuration == configuration);
                REQUIRE(reading.cost == trial.cost);
                REQUIRE(reading.population == 3);
            }
        });
        CHECK(held == readings.size());
        CHECK(held >= 200);
    }
}

TEST_CASE("metric columns hold the right metric of each reading, whatever the others are called")
{
    const testing::Scratch scratch;
    results::Writer writer(scratch / "a.db");
    const problems::Problem problem = scratch.problem(R"({"name": "p", "parameters": {"a": [1, 2]}})");
    const results::SearchKey search =
        writer.add_search({.revision = writer.revision_for("p", {}).key, .definition = problem.definition});
    const problems::Metrics decoys{{"a\"watts", 1}, {"kilowatts", 2}, {"time", 3}, {"watts_idle", 4}};
    problems::Metrics all = decoys;
    all["watts"] = -2.5e-7;
    for (const problems::Metrics& metrics : {all, decoys}) {
        writer.add_trial({search, problem, {{problems::Gene{0}}}, {.samples = {metrics}}}, std::nullopt);
    }
    const results::Selection selection = results::select(writer.reader(), {});
    const auto columns =
        results::metric_columns(writer.reader(), selection, readings_of(writer.reader(), selection), {"watts", "time"});
    CHECK(columns[0][0] == -2.5e-7);
    CHECK(std::isnan(columns[0][1]));
    CHECK(columns[1] == std::vector{3.0, 3.0});
}
