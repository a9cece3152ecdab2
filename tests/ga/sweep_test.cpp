#include "ga/sweep/shared_sample.hpp"
#include "ga/sweep/sweep_order.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include <set>

using namespace lamarck;
using problems::Assignment;
using testing::has;
using testing::problem_from;

namespace {

const char* const k_swept = R"({"parameters": {"run": {"range": [1, 5]}, "opt": [1, 2, 3], "mode": ["x", "y"],
    "tile": {"values": [8, 16], "when": "mode == 'y'"}}, "constraints": ["opt < 3 or run > 1"],
    "baseline": {"run": 2, "opt": 2, "mode": "x"}})";

std::vector<Assignment> swept_values(const problems::Problem& problem, const ga::SweepPlan& sweep)
{
    ga::SweepOrder order(problem, sweep);
    ga::History history;
    const std::size_t length = order.left(history);
    std::vector<Assignment> configurations;
    while (const auto configuration = order.next(history)) {
        history.add(*configuration, false);
        configurations.push_back(problem.space.searched(*configuration));
    }
    CHECK(configurations.size() == length);
    return configurations;
}

/// The values of a, b and c in each configuration of a sample.
std::vector<std::string> sample_of(const std::string& parameters, std::size_t count, std::uint64_t seed = 1)
{
    const auto problem = problem_from(R"({"parameters": {)" + parameters + "}}");
    std::vector<std::string> texts;
    for (const auto& configuration : ga::shared_sample(problem.space, count, seed)) {
        const Assignment values = problem.space.searched(configuration);
        texts.push_back(values.get("a").str() + " " + values.get("b").str() + " " + values.get("c").str());
    }
    return texts;
}

} // namespace

TEST_CASE("a sweep meets each valid configuration once, and returns to no build", "[sweep]")
{
    const auto problem = problem_from(k_swept);
    const auto sample = GENERATE(as<std::optional<std::size_t>>{}, std::nullopt, 20, 41, 42, 1000);
    const auto configurations =
        swept_values(problem, {.sample = sample, .seed = GENERATE(1U, 2U), .tiers = {{"opt"}, {"mode", "tile"}}});
    CHECK(configurations.front() == problem.space.searched(*problem.baseline));
    std::set<std::string> distinct;
    std::vector<std::string> first_stage;
    std::vector<std::string> second_stage;
    for (const Assignment& configuration : configurations) {
        REQUIRE(problem.space.match(configuration).configuration);
        distinct.insert(configuration.str());
        first_stage.push_back(configuration.get("opt").str());
        second_stage.push_back(first_stage.back() + configuration.get("mode").str() + configuration.get("tile").str());
    }
    CHECK(distinct.size() == configurations.size());
    const std::size_t wanted = std::min<std::size_t>(42, sample.value_or(42));
    CHECK((configurations.size() == wanted || (configurations.size() == wanted + 1 && wanted < 42)));
    for (auto& builds : {first_stage, second_stage}) {
        auto runs = builds;
        runs.erase(std::unique(runs.begin(), runs.end()), runs.end());
        CHECK(runs.size() == std::set(builds.begin(), builds.end()).size());
    }
}

TEST_CASE("a space that cannot be listed is refused unless it is sampled", "[sweep]")
{
    const auto problem = problem_from(GENERATE(
        R"({"parameters": {"a": {"range": [1, 1000]}, "b": {"range": [1, 251]}}})",
        R"({"parameters": {"a": {"range": [1, 1000000000000]}}})", R"({"parameters": {"a": {"interval": [0, 1]}}})"));
    CHECK_THROWS_WITH(ga::SweepOrder(problem, {}), has("--sample N") && has("250,000"));
    CHECK(swept_values(problem, {.sample = 30}).size() == 30);
}

TEST_CASE("a sweep of an empty space names the constraint", "[sweep]")
{
    const auto problem = problem_from(R"({"parameters": {"a": [1, 2]}, "constraints": ["a > 2"]})");
    CHECK_THROWS_WITH(ga::SweepOrder(problem, {}), has("a > 2"));
}

TEST_CASE("related problems get the same sample however their files are laid out", "[sweep]")
{
    const std::string c = R"(, "c": {"range": [1, 100000]})";
    const std::string plain = R"("a": ["p", "q", "r", "s"], "b": [1, 2, 4, 8, 16])" + c;
    const auto sample = sample_of(plain, 200);
    CHECK(sample == sample_of(R"("more": [1, 2], "b": [16, 8, 4, 2, 1], "a": ["s", "q", "p", "r"])" + c, 200));
    CHECK(std::vector(sample.begin(), sample.begin() + 50) == sample_of(plain, 50));
    CHECK(sample != sample_of(plain, 200, 2));

    // A fifth value wins a fifth of the draws, and leaves the others as they were.
    const auto wider = sample_of(R"("a": ["o", "p", "q", "r", "s"], "b": [1, 2, 4, 8, 16])" + c, 200);
    std::size_t changed = 0;
    for (std::size_t i = 0; i < sample.size(); ++i) {
        changed += wider[i] == sample[i] ? 0 : 1;
        REQUIRE((wider[i] == sample[i] || wider[i].starts_with("o ")));
    }
    CHECK((changed > 20 && changed < 60));
}

TEST_CASE("a sample finds valid configurations that blind draws miss", "[sweep]")
{
    const auto problem = problem_from(R"({"parameters": {"a": {"range": [1, 400]}, "b": {"range": [1, 400]},
        "c": {"range": [1, 50]}}, "constraints": ["a * b == 360"]})");
    const auto configurations = swept_values(problem, {.sample = 25});
    CHECK(configurations.size() == 25);
    for (const Assignment& configuration : configurations) {
        CHECK(configuration.get("a").integer() * configuration.get("b").integer() == 360);
    }
}
