#include "problems/file/problem_file.hpp"
#include "search/policies/repetition_policy.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

using namespace lamarck;
using results::Purpose;

TEST_CASE("no further run of a configuration may hang until the stage's own limit")
{
    const problems::Problem problem = testing::problem_from(
        R"({"parameters": {"x": [1, 2]}, "baseline": {"x": 1}, "stages": [{"run": ["true", "{x}"]}]})");
    const problems::Procedure procedure = problems::read_procedure(problem);
    search::RepetitionPolicy policy(problem, procedure);
    policy.learn(problem.baseline.value(), Purpose::first, {.samples = {{{"time", 60}}}, .run_seconds = 60});
    for (const Purpose purpose : {Purpose::repeat, Purpose::drift, Purpose::confirmation}) {
        const auto cut = policy.plan_for({1, *problem.baseline, purpose}).cut;
        REQUIRE(cut);
        CHECK(cut->seconds == 610);
    }
}

TEST_CASE("a change of the machine's speed makes neither a confirmation nor a new trial seem cheap")
{
    const problems::Problem problem = testing::problem_from(
        R"({"parameters": {"x": [1, 2]}, "baseline": {"x": 1}, "stages": [{"run": ["true", "{x}"]}]})");
    const problems::Procedure procedure = problems::read_procedure(problem);
    search::RepetitionPolicy policy(problem, procedure);
    policy.learn(problem.baseline.value(), Purpose::first,
                 {.samples = {{{"time", 60}}}, .seconds = 600, .run_seconds = 60});
    policy.forget_best();
    CHECK(policy.round_seconds(3) == Approx(240).epsilon(0.01));
    for (int again = 0; again < 3; ++again) {
        policy.learn(*problem.baseline, Purpose::remeasurement,
                     {.samples = {{{"time", 60}}}, .seconds = 60, .run_seconds = 60});
    }
    CHECK(policy.usual_evaluation() == 600);
}
