#include "tests/cli/family.hpp"
#include "tests/harness/catch.hpp"

#include <set>

#include <set>

#include <fmt/core.h>

using namespace lamarck;
using namespace lamarck::testing;

namespace {

support::Json recommended(const Scratch& scratch, const std::string& options = "")
{
    return succeed(scratch, "recommend new.json --model published --json " + options).json();
}

/// What a recommendation lacks, which must be all that it says.
std::string missing(const Scratch& scratch, const std::string& options = "")
{
    const ProgramResult ended = run(scratch, "recommend new.json --model published --json " + options);
    CHECK(ended.status == 1);
    CHECK(at(ended.json(), "config") == "null");
    CHECK_THAT(ended.err, has(at(ended.json(), "missing")));
    return ended.err;
}

} // namespace

TEST_CASE("probes turn the published model from the majority to the most similar problems", "[published]")
{
    const Scratch scratch;
    store_family(scratch);
    TableProblem{"new", 7, 55}.write(scratch);
    const support::Json blind = recommended(scratch);
    CHECK(at(blind, "config") == R"({"x":2,"y":2})");
    CHECK(at(blind, "value") == "null");
    CHECK_THAT(at(blind, "notes"), has("average related problem"));

    const support::Json informed = recommended(scratch, fmt::format("--probes 5 --seed {}", GENERATE(1, 2, 3)));
    CHECK(at(informed, "config") == R"({"x":7,"y":2})");
    CHECK(std::stod(at(informed, "value")) == Approx(55).epsilon(0.1));
    CHECK(exported(scratch, "--problem new").size() == 5);
    CHECK(recommended(scratch).dump() == informed.dump());

    CHECK(at(recommended(scratch, "--probes 100"), "probes") == "24");
    CHECK(at(recommended(scratch, "--probes 1"), "measured") == "true");
    CHECK(exported(scratch, "--problem new").size() == 24);
}

TEST_CASE("probes run stages, the baseline among them, and nothing is confirmed", "[published]")
{
    const Scratch scratch;
    const std::string baseline = R"("baseline": {"x": 2, "y": 2}, )";
    store_family(scratch, baseline, "--db base.db");
    scratch.write("new.json", "{" + baseline + R"j("family": "f", "repetitions": 1, "warmup": 0,
        "parameters": {"y": [2, 3, 9], "x": [1, 2, 3, 4]},
        "stages": [{"name": "run", "shell": "echo {x} {y} >> {problem_dir}/calls; echo took {x}",
                    "metrics": {"time": {"regex": "took (\\S+)"}}}]})j");
    const support::Json answer =
        recommended(scratch, "--knowledge base.db --knowledge base.db --probes 4 --scale baseline");
    const Words calls = lines_of(scratch, "calls");
    // The first two are also observed, each in a run of its own. A check for drift comes last.
    CHECK(std::set(calls.begin(), calls.end()).size() == 4);
    CHECK(calls.size() == 7);
    CHECK(calls.front() == "2 2");
    CHECK(at(answer, "probes") == "4");
    CHECK(answer.find("base")->as<support::Json::Array>()->size() == 5);
    CHECK(at(answer, "base.0.ratings") == "8");
}

TEST_CASE("a rating is an expression, or follows the objective of the problem that asks", "[published]")
{
    const Scratch scratch;
    store_family(scratch, R"("derived": {"watts": "100 * y"}, "fixed": {"work": 5}, )");
    for (const auto& [objective, options, y] : {std::tuple{R"({"minimize": "time * power"})", "", "1"},
                                                {R"({"maximize": "power"})", "", "3"},
                                                {R"({"minimize": "0 - power"})", "", "3"},
                                                {R"({"maximize": "200 - power"})", "", "1"},
                                                {R"({"minimize": "time"})", "--rating work/time/watts", "1"},
                                                {R"({"minimize": "time"})", "--rating y*1e9 --scale none", "3"}}) {
        CAPTURE(objective, options);
        TableProblem{"new", 2, 1, fmt::format(R"("objective": {}, )", objective)}.write(scratch);
        CHECK(at(recommended(scratch, options), "config.y") == y);
    }
    for (const auto& [options, complaint] : {std::pair{"--rating 1/powr", "did you mean 'power'"},
                                             {"--rating 1/", "--rating"},
                                             {"--rating 1/0", "no number"},
                                             {"--rates 0.1,0.1", "four numbers"},
                                             {"--knowledge none.db", "--knowledge"},
                                             {"--scale baseline --probes 2", "baseline"}}) {
        const ProgramResult ended = run(scratch, std::string("recommend new.json --model published ") + options);
        CHECK(ended.status == 2);
        CHECK_THAT(ended.err, has(complaint));
    }
}

TEST_CASE("what failed for the problem, or for all related problems, is not recommended", "[published]")
{
    const Scratch scratch;
    TableProblem{"a", 2, 1, "", 2}.store(scratch);
    TableProblem{"new", 2, 1, "", 1}.write(scratch);
    CHECK(at(recommended(scratch), "config.x") != "2");
    CHECK(at(recommended(scratch, "--probes 24"), "config") == R"({"x":3,"y":2})");
}

TEST_CASE("feedback keeps other problems' probes in the base", "[published]")
{
    const Scratch scratch;
    store_family(scratch);
    TableProblem{"earlier", 7}.write(scratch);
    TableProblem{"new", 7}.write(scratch);
    succeed(scratch, "recommend earlier.json --model published --probes 3");
    CHECK(at(recommended(scratch), "base.5") == R"({"problem":"earlier","ratings":3,"partial":true})");
    CHECK_THAT(at(recommended(scratch, "--no-feedback"), "base"), !has("earlier"));

    const support::Json base = recommended(scratch, "--show-base");
    CHECK(at(base, "problems.3.neighbours") == R"(["e"])");
    CHECK(at(base, "incomplete") == R"(["earlier"])");
    CHECK_THAT(succeed(scratch, "recommend new.json --show-base").out, has("e 1.00") && has("second factor"));
    CHECK(recommended(scratch, "--compose --no-feedback").find("base")->as<support::Json::Array>()->size() == 2);
}

TEST_CASE("the grid search reports settings that give the same answer", "[published]")
{
    const Scratch scratch;
    TableProblem{"a", 2}.store(scratch);
    TableProblem{"b", 3}.store(scratch);
    TableProblem{"new", 2}.write(scratch);
    const support::Json searched = recommended(scratch, "--grid-search --factors 0 --rates 0,0,0,0");
    CHECK(std::stod(at(searched, "training.grid.error")) < 0.8 * std::stod(at(searched, "training.grid.first_error")));
    const auto list = [&](const char* path) { return at(searched, path).substr(1, at(searched, path).size() - 2); };
    const std::string settings = fmt::format("--factors {} --rates {} --penalties {}", at(searched, "training.factors"),
                                             list("training.rates"), list("training.penalties"));
    CHECK(at(recommended(scratch, settings), "candidates") == at(searched, "candidates"));
}

TEST_CASE("too little data gives a statement of what is missing, and no probe is spent", "[published]")
{
    const Scratch scratch;
    TableProblem{"new"}.write(scratch);
    scratch.write("other.json", R"({"extends": "new.json", "name": "other", "family": "g"})");
    succeed(scratch, "import new.csv --problem other.json");
    CHECK_THAT(missing(scratch, "--probes 3"), has("no related problem") && has("'f'") && has("'g'"));

    TableProblem{"a"}.write(scratch);
    scratch.write("few.csv", "x,y,time\n1,1,4\n2,1,3\n3,1,2\n4,1,1\n");
    succeed(scratch, "import few.csv --problem a.json");
    CHECK_THAT(missing(scratch, "--probes 3"), has("5 of its configurations"));
    CHECK_THAT(succeed(scratch, "status").out, !has("new"));

    scratch.write("few.csv", "x,y,time\n5,1,9\n");
    succeed(scratch, "import few.csv --problem a.json");
    CHECK_THAT(at(recommended(scratch), "notes"), has("Only one related problem"));
    CHECK_THAT(missing(scratch, "--show-base"), has("3 problems"));
    CHECK_THAT(missing(scratch, "--grid-search"), has("two"));
    CHECK_THAT(missing(scratch, "--scale baseline"), has("Left out a") && has("baseline"));

    scratch.write("few.csv", "x,y,time\n8,3,9\n");
    succeed(scratch, "import few.csv --problem new.json");
    CHECK_THAT(missing(scratch), has("cannot compare") && has("--probes"));
}
