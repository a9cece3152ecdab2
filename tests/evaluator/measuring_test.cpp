#include "evaluator/cache/fingerprint.hpp"
#include "tests/evaluator/bench.hpp"
#include "tests/harness/catch.hpp"

#include <fmt/core.h>

using namespace lamarck;
using namespace lamarck::testing;
using problems::Status;

TEST_CASE("a clearly worse result gets one run, a close one more, and a possible best all")
{
    const auto runs = [](evaluator::RunPlan run_plan, const std::vector<double>& costs) {
        run_plan.most_runs = 3;
        std::size_t count = 1;
        while (run_plan.wants_another(std::span(costs).first(count))) {
            ++count;
        }
        return count;
    };
    CHECK(runs({.cost_to_beat = 1, .noise = 0.05}, {1.5}) == 1);
    CHECK(runs({.cost_to_beat = 1, .noise = 0.05}, {1.08, 1.1}) == 2);
    CHECK(runs({.cost_to_beat = 1, .noise = 0.05}, {0.9, 1, 1}) == 3);
    CHECK(runs({.cost_to_beat = -100, .noise = 0.05}, {-95, -101, -101}) == 3);
    CHECK(runs({.cost_to_beat = -100, .noise = 0.05}, {-50}) == 1);
    CHECK(runs({}, {9, 9, 9}) == 3);
    CHECK(runs({.cost_to_beat = 1, .cold_penalty = 1}, {1.9, 1, 1, 1}) == 4);
    CHECK(runs({.cost_to_beat = 1, .cold_penalty = 1}, {1.9, 1.5}) == 2);
    CHECK(runs({.cost_to_beat = 1, .cold_penalty = 1}, {3}) == 1);
}

TEST_CASE("timings and ignored text are no part of the output, but the rest of their lines is")
{
    const Scratch scratch;
    scratch.script("s.sh", "echo \"t=$$ sum=$(($1 * 7)) host=n$$\"");
    Bench bench(scratch,
                with_stages(R"({"run": ["{problem_dir}/s.sh", "{x}"], "metrics": {"time": {"regex": "t=(\\d+) "}}})",
                            R"("baseline": {"x": 1}, "output": {"ignore": "n\\d+"}, )"));
    const problems::Outcome baseline = bench.evaluate();
    REQUIRE(baseline.output);
    const auto compared = [&](const char* changes) {
        evaluator::Request request = bench.request(changes);
        request.run_plan.reference = std::make_shared<const std::string>(*baseline.output);
        return bench.evaluator->evaluate(request);
    };
    CHECK(compared("{}").is_ok());
    CHECK(compared(R"({"x": 2})").status == Status::wrong_output);
}

TEST_CASE("an output file is compared anew after each run, whatever its size")
{
    const Scratch scratch;
    const auto outcome = [&](const std::string& line) {
        return Bench(scratch, with_stages(fmt::format(R"({{"shell": "{}"}})", line),
                                          R"("baseline": {"x": 1}, "repetitions": 2, "output": {"file": "o"}, )"))
            .evaluate();
    };
    CHECK(outcome("head -c 3000000 /dev/zero > o").output->size() < 1000);
    CHECK_THAT(outcome("head -c 3000000 /dev/urandom > o").message, has("from run to run"));
    CHECK_THAT(outcome("test -e ../done || echo 1 > o; touch ../done").message, has("no output to compare"));
}

TEST_CASE("programs with equal code have equal fingerprints, whatever their debug information says")
{
    const Scratch scratch;
    scratch.write("a.c", "int main(int n, char** v) { return n * FACTOR; }");
    Bench bench(scratch,
                R"({"parameters": {"flags": ["-DFACTOR=3", "-DFACTOR=3 -g -fno-common", "-DFACTOR=5"]}, "stages": [
        {"run": ["cc", "-O1", "{flags*}", "{problem_dir}/a.c", "-o", "a"], "produces": "a"}, {"run": ["true"]}]})");
    const auto plain = bench.evaluate().identity;
    CHECK(bench.evaluate(R"({"flags": "-DFACTOR=3 -g -fno-common"})").identity == plain);
    CHECK(bench.evaluate(R"({"flags": "-DFACTOR=5"})").identity != plain);

    const std::string program = bench.read("a");
    const auto print = [&](const std::string& bytes) {
        return evaluator::fingerprint(scratch.write("b", bytes), "/x").value();
    };
    CHECK(print(program + "payload 1") != print(program + "payload 2"));
    for (std::size_t size = 0; size < 1000; size += 7) {
        CHECK(print(program.substr(0, size)) == support::digest_of(program.substr(0, size)));
    }
}

TEST_CASE("a product that an earlier stage left does not count as written")
{
    const Scratch scratch;
    const auto outcome = [&](const std::string& second) {
        return Bench(scratch, with_stages(R"({"shell": "echo 1 > a"}, {"shell": ")" + second +
                                          R"(", "produces": "a"}, {"run": ["true"]})"))
            .evaluate();
    };
    CHECK(outcome("true").status == Status::build_failed);
    CHECK(outcome("echo 2 > a").is_ok());
}
