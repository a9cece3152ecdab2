#include "tests/cli/campaign/fixtures.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/variable.hpp"

#include <fmt/format.h>

using namespace lamarck;
using namespace lamarck::testing;

namespace {

/// Gives the JSON export.
std::string check_nothing_shared_has(const Scratch& scratch, const std::string& secret)
{
    const bool is_in_database = scratch.read("lamarck.db").find(secret) != std::string::npos;
    CHECK(!is_in_database);
    for (const std::string command : {"report --output -", "export --format t4", "export --format shell",
                                      "export --format knowledge", "best --json", "status --json"}) {
        INFO(command);
        CHECK(succeed(scratch, command).out.find(secret) == std::string::npos);
    }
    std::string json = succeed(scratch, "export --json").out;
    CHECK_THAT(json, !has(secret));
    return json;
}

} // namespace

TEST_CASE("a secret that a failing stage prints is not stored", "[files]")
{
    const Variable token("LICENSE_TOKEN", "made-up-0123456789");
    const Scratch scratch;
    scratch.write("p.json", R"json({"parameters": {"n": [1, 2, 3]}, "baseline": {"n": 2}, "deterministic": true,
        "stages": [{"shell": "set -ex; true $LICENSE_TOKEN; test {n} != 3; echo time: {n}",
                    "metrics": {"time": {"regex": "^time: (.)"}}}]})json");
    CHECK_THAT(succeed(scratch, "tune p.json").err, !has("made-up"));
    CHECK_THAT(check_nothing_shared_has(scratch, "made-up"), has("+ true [LICENSE_TOKEN]"));
}

TEST_CASE("a secret in the output that runs are compared with is not stored", "[files]")
{
    const Variable token("LICENSE_TOKEN", "made-up-0123456789");
    const Scratch scratch;
    scratch.write("p.json", R"json({"parameters": {"n": [1, 2]}, "baseline": {"n": 2}, "output": "exact",
        "stages": [{"shell": "true {n}; echo licensed to $LICENSE_TOKEN"}]})json");
    succeed(scratch, "tune p.json");
    check_nothing_shared_has(scratch, "made-up");
    CHECK(exported(scratch).at(1).at("status") == "ok");
}

TEST_CASE("a secret in a problem file is not stored, and resume reads it there again", "[files]")
{
    const Scratch scratch;
    scratch.write("p.json", R"json({"parameters": {"n": {"range": [1, 4]}}, "baseline": {"n": 2}, "deterministic": true,
        "fixed": {"password": "made-up-fixed"},
        "stages": [{"env": {"API_TOKEN": "made-up-env"}, "metrics": {"time": {"regex": "^time: (.)"}}, "shell":
        "set -ex; A_SECRET=made-up-line true --password='made-up option' --env=MY_TOKEN=made-up-inner; echo $API_TOKEN {password} ftp://a:made-up-url@host >>{problem_dir}/seen; test {n} != 3; echo time: {n}"
        }]})json");
    succeed(scratch, "tune p.json --budget 2 --seed 1");
    CHECK_THAT(succeed(scratch, "resume --budget 3").err, !has("edited"));
    std::filesystem::rename(scratch / "p.json", scratch / "q.json");
    CHECK_THAT(run(scratch, "resume --budget 4").err, has("stored without its secret"));
    std::filesystem::rename(scratch / "q.json", scratch / "p.json");
    succeed(scratch, "resume --budget 4");
    CHECK(lines_of(scratch, "seen") == Words(4, "made-up-env made-up-fixed ftp://a:made-up-url@host"));
    CHECK_THAT(check_nothing_shared_has(scratch, "made-up"), has(R"j("API_TOKEN":"[API_TOKEN] (redacted)")j"));
    CHECK(at(succeed(scratch, "best --json").json(), "current") == "true");
}

TEST_CASE("a secret in a message of ask-tell is not stored", "[files]")
{
    const Variable token("LICENSE_TOKEN", "made-up-0123456789");
    const Scratch scratch;
    scratch.write("p.json", R"({"parameters": {"n": [1, 2, 3]}})");
    Program program(scratch, {"ask-tell", "p.json", "--budget", "2", "--seed", "1"});
    for (const std::string answer :
         {R"("metrics": {"time": 1})", R"("status": "run_failed", "message": "bad made-up-0123456789")"}) {
        const std::string id = at(support::parse_json(program.read_line(), "the ask"), "id");
        program.send(fmt::format("{{\"id\": {}, {}}}\n", id, answer));
    }
    program.wait();
    CHECK_THAT(check_nothing_shared_has(scratch, "made-up"), has("bad [LICENSE_TOKEN]"));
}
