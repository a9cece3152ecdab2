#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck;
using namespace lamarck::testing;

namespace {

const char* const k_checked_problem = R"j({
    "parameters": {"n": [1, 2, 4], "word": ["a b", "$(x)"], "idle": [0, 1],
                   "tile": {"range": [8, 64], "step": 8, "when": "n > 1"}},
    "constraints": ["n < 4 or tile > 8"], "baseline": {"n": 1, "word": "a b", "idle": 0},
    "stages": [{"name": "run", "run": ["test", "{n}", "-lt", "4"], "env": {"W": "{word}", "T": "{tile}"}}]})j";

} // namespace

TEST_CASE("the starter works as it is written, and is never replaced by accident")
{
    const Scratch scratch;
    succeed(scratch, "init");
    CHECK_THAT(succeed(scratch, "check problem.json --try").out, has("It works"));
    scratch.write("problem.json", "mine");
    CHECK(run(scratch, "init").status == 2);
    CHECK(scratch.read("problem.json") == "mine");
    CHECK(at(succeed(scratch, "init other.json --json").json(), "problem") == "other.json");
}

TEST_CASE("check gives the size and the exact commands, and warns of an unused parameter")
{
    const Scratch scratch;
    scratch.write("p.json", k_checked_problem);
    const ProgramResult ended = succeed(scratch, "check p.json");
    CHECK_THAT(ended.out, has("Configurations:  64") && has("W='a b'") && has("test 1 -lt 4"));
    CHECK_THAT(ended.err, has("no stage uses idle"));

    scratch.write("best.json", R"({"config": {"tile": 16}})");
    const support::Json json = succeed(scratch, "check p.json --json --config best.json --config n=2.0").json();
    CHECK(at(json, "size") == "64");
    CHECK(at(json, "stages.0.run") == R"(["test","2","-lt","4"])");
    CHECK(at(json, "stages.0.env.T") == "16");
    CHECK_FALSE(std::filesystem::exists(scratch / "lamarck.db"));
}

TEST_CASE("check --try reports a failing configuration by its exit status")
{
    const Scratch scratch;
    scratch.write("p.json", k_checked_problem);
    const ProgramResult ended = run(scratch, "check p.json --try --config n=4 --config tile=16 --json");
    CHECK(ended.status == 1);
    CHECK(at(ended.json(), "try.status") == "run_failed");
}

TEST_CASE("bad usage and bad input end with status 2 and a remedy")
{
    const Scratch scratch;
    scratch.write("p.json", k_checked_problem);
    scratch.write("typo.json", "{\n\"paramters\": {}}");
    scratch.write("bare.json", R"({"parameters": {"a": [1, 2]}})");
    scratch.write("empty.json", R"({"parameters": {"a": [1, 2]}, "constraints": ["a > 5"],
                                    "stages": [{"name": "s", "run": ["true"]}]})");
    const auto [command, remedy] = GENERATE(table<std::string, std::string>({
        {"", "name a command"},
        {"tun p.json", "did you mean 'tune'"},
        {"tune", "PROBLEM is required"},
        {"tune p.json --budgt 3", "did you mean '--budget'"},
        {"tune p.json --budget 0", "whole number from 1"},
        {"tune p.json --budget 1,5", "'1,5'"},
        {"tune p.json --time soon", "like 90s"},
        {"tune p.json --strategy clasic", "did you mean 'classic'"},
        {"tune p.json --db no/such/folder.db", "--db"},
        {"tune missing.json", "missing.json"},
        {"tune typo.json", "typo.json:2"},
        {"tune bare.json", "ask-tell"},
        {"tune empty.json", "'a > 5' rejects 100 %"},
        {"check empty.json", "'a > 5' rejects 100 %"},
        {"check p.json --config tyle=8", "did you mean 'tile'"},
        {"check p.json --config n=3", "1, 2, 4"},
        {"check p.json --config n=4", "violates the constraint"},
        {"best --db p.json", "not a database"},
        {"export --format xml", "csv, json, t4"},
    }));
    CAPTURE(command);
    const ProgramResult ended = run(scratch, command);
    CHECK(ended.status == 2);
    CHECK(ended.out.empty());
    CHECK_THAT(ended.err, has(remedy));
}

TEST_CASE("every command's help shows an example")
{
    const Scratch scratch;
    for (const std::string name :
         {"init", "check", "tune", "resume", "status", "best", "compare", "export", "import", "ask-tell"}) {
        CHECK_THAT(succeed(scratch, name + " --help").out, has("Example:\n  lamarck " + name));
    }
}
