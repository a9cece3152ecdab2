#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck;
using namespace lamarck::testing;

namespace {

/// Four values of `b` go into the build, and three of `r` into the run. Both stages log their calls.
void write_built_problem(const Scratch& scratch, const std::string& build = "echo $1 > app",
                         const std::string& produces = R"(["app"])")
{
    scratch.script("build.sh", "echo $1 >> ../../../builds; " + build);
    scratch.script("run.sh", "echo $1 >> ../../../runs; echo t=$(($(head -n 1 app) * 10 + $1))");
    scratch.write("p.json", R"({"deterministic": true, "parameters": {"b": [1, 2, 3, 4], "r": [1, 2, 3]}, "stages": [
        {"name": "build", "run": ["{problem_dir}/build.sh", "{b}"], "produces": )" +
                                produces + R"(},
        {"name": "run", "run": ["{problem_dir}/run.sh", "{r}"], "metrics": {"time": {"regex": "t=(.+)$"}}}]})");
}

std::size_t builds(const Scratch& scratch)
{
    return lines_of(scratch, "builds").size();
}

void require_true_times(const Scratch& scratch, std::string_view options = "")
{
    const auto rows = exported(scratch, options);
    REQUIRE(rows.size() == 12);
    for (const auto& row : rows) {
        REQUIRE(row.at("time") == row.at("b") + row.at("r") + ".0");
    }
}

std::vector<std::filesystem::path> cached(const Scratch& scratch, const std::string& pattern)
{
    return support::glob(support::glob_escape(scratch.path().native()) + "/lamarck-work/cache/" + pattern);
}

} // namespace

TEST_CASE("run-time parameters share a build, across jobs and restarts, until something that it uses changes")
{
    const Scratch scratch;
    write_built_problem(scratch);
    succeed(scratch, "tune p.json --jobs 6");
    CHECK(builds(scratch) == 4);
    require_true_times(scratch);

    scratch.script("run.sh", "echo t=$(($(cat app) * 10 + $1))");
    succeed(scratch, "tune p.json --db second.db");
    CHECK(builds(scratch) == 4);
    require_true_times(scratch, "--db second.db");

    write_built_problem(scratch, "echo $((5 - $1)) > app");
    CHECK(at(succeed(scratch, "tune p.json --json").json(), "config.b") == "4");
    CHECK(builds(scratch) == 8);
}

TEST_CASE("a build comes back with all that it wrote")
{
    const Scratch scratch;
    write_built_problem(scratch, "mkdir lib; echo $1 > lib/real; ln -s lib/real app");
    succeed(scratch, "tune p.json");
    require_true_times(scratch);
}

TEST_CASE("what cannot be reused safely is built every time")
{
    const Scratch scratch;
    std::string options;
    SECTION("it declares no products")
    {
        write_built_problem(scratch, "echo $1 > app", "[]");
    }
    SECTION("there is no cache")
    {
        write_built_problem(scratch);
        options = "--cache-size 0";
    }
    succeed(scratch, "tune p.json " + options);
    CHECK(builds(scratch) == 12);
    require_true_times(scratch);
}

TEST_CASE("identical binaries under the same run settings are measured once")
{
    const Scratch scratch;
    write_built_problem(scratch, "echo $((($1 + 1) / 2)) > app");
    succeed(scratch, "tune p.json --budget 7 --jobs 3");
    succeed(scratch, "resume --budget 12");
    CHECK(lines_of(scratch, "runs").size() == 6);
    for (const auto& row : exported(scratch)) {
        CHECK(row.at("time") == std::to_string((std::stoi(row.at("b")) + 1) / 2) + row.at("r") + ".0");
    }
}

TEST_CASE("a failed build is not tried again for other run settings")
{
    const Scratch scratch;
    write_built_problem(scratch, "test $1 = 2 || echo $1 > app");
    CHECK(at(succeed(scratch, "tune p.json --json").json(), "statuses") == R"({"ok":9,"build_failed":3})");
    CHECK(builds(scratch) == 4);
}

TEST_CASE("the cache stays within its size")
{
    const Scratch scratch;
    write_built_problem(scratch, "echo $1 > app; head -c 400000 /dev/zero >> app");
    succeed(scratch, "tune p.json --cache-size 1M");
    CHECK(cached(scratch, "*").size() == 2);
    require_true_times(scratch);
}

TEST_CASE("a damaged cache costs a rebuild and never a wrong result")
{
    const Scratch scratch;
    write_built_problem(scratch);
    succeed(scratch, "tune p.json --db first.db");
    const auto entries = cached(scratch, "*");
    REQUIRE(entries.size() == 4);
    support::write_file(entries[0] / "files/app", "9\n");
    support::write_file(entries[1] / "manifest", "{\"by");
    std::filesystem::remove_all(entries[2] / "files");
    succeed(scratch, "tune p.json");
    CHECK(builds(scratch) == 7);
    require_true_times(scratch);
}

TEST_CASE("the reduction drops settings that do not change the binary, without a run")
{
    const Scratch scratch;
    scratch.script("build.sh", "echo $((10 - $2)) > app");
    scratch.script("run.sh", "echo >> ../../../runs; echo t=$(cat app)");
    scratch.write("p.json", R"({"deterministic": true, "reduce": true, "baseline": {"a": 0, "b": 0, "c": 0},
        "parameters": {"a": {"range": [0, 99]}, "b": [0, 1], "c": {"range": [0, 99]}}, "stages": [
        {"run": ["{problem_dir}/build.sh", "{a}", "{b}", "{c}"], "produces": "app"},
        {"run": ["{problem_dir}/run.sh"], "metrics": {"time": {"regex": "t=(.+)$"}}}]})");
    succeed(scratch, "tune p.json --budget 12 --strategy random --seed 1");
    CHECK(at(succeed(scratch, "best --json").json(), "config") == R"({"a":0,"b":1,"c":0})");
    CHECK(exported(scratch).size() == 10);
    CHECK(at(succeed(scratch, "resume --budget 20 --json").json(), "config") == R"({"a":0,"b":1,"c":0})");
    CHECK(lines_of(scratch, "runs").size() == 2);
}

TEST_CASE("whatever reaches a build makes it run again")
{
    const Scratch scratch;
    const std::string run = R"({"run": ["cat", "app"], "metrics": {"time": {"regex": "^(.+)$"}}})";
    const std::string stages =
        GENERATE(R"({"run": ["sh", "-c", "cp {problem_dir}/src/value app"], "produces": "app"})",
                 R"({"shell": "cp -r {problem_dir}/src ."}, {"shell": "cp src/value app", "produces": "app"})",
                 R"({"shell": "touch Makefile; cp {problem_dir}/src/value undeclared", "produces": "Makefile"},
           {"shell": "cp undeclared app", "produces": "app"})");
    scratch.write("p.json",
                  R"({"deterministic": true, "parameters": {"x": [1]}, "stages": [)" + stages + ", " + run + "]}");
    for (const std::string value : {"5", "7"}) {
        scratch.write("src/value", value);
        CHECK(at(succeed(scratch, "tune p.json --json --db " + value + ".db").json(), "metrics.time") == value + ".0");
    }
}

TEST_CASE("a cached build's metrics follow their definition")
{
    const Scratch scratch;
    for (const std::string word : {"text", "data"}) {
        scratch.write("p.json", R"({"deterministic": true, "parameters": {"x": [1]}, "stages": [
            {"shell": "touch app; echo text=3; echo data=4", "produces": "app", "metrics": {"size": {"regex": ")" +
                                    word + R"(=(.+)$"}}}, {"run": ["true"]}]})");
        CHECK(at(succeed(scratch, "tune p.json --json").json(), "metrics.size") == (word == "text" ? "3.0" : "4.0"));
    }
}

TEST_CASE("configurations with identical builds fail together, and those identical to the baseline gain nothing")
{
    const Scratch scratch;
    const auto tune = [&](const std::string& build, const std::string& database) {
        write_built_problem(scratch, build);
        scratch.script(
            "run.sh",
            "cat app >> ../../../runs; test $(cat app)$(grep -c 1 ../../../runs) = 15 && exit 1; echo t=$(cat app)");
        const std::string text = support::replace_all(scratch.read("p.json"), R"("r": [1, 2, 3])", R"("r": [1])");
        scratch.write("p.json",
                      support::replace_all(text, R"("deterministic": true)", R"("baseline": {"b": 4, "r": 1})"));
        return succeed(scratch, "tune p.json --json --db " + database).json();
    };
    CHECK(at(tune("echo $((($1 + 1) / 2)) > app", "flaky.db"), "statuses") == R"({"ok":2,"run_failed":2})");
    const support::Json same = tune("echo 2 > app", "same.db");
    CHECK(at(same, "config.b") == "4");
    CHECK(at(same, "confirmation.verdict") == "no significant gain");
}
