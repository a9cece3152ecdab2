#include "ga/strategy/settings.hpp"
#include "support/text.hpp"
#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

#include <set>

#include <fmt/core.h>

using namespace lamarck;
using namespace lamarck::testing;
using support::Json;

namespace {

/// The baseline is the optimum.
void write_table_problem(const Scratch& scratch)
{
    std::string table = "x,y,loops,time\n";
    for (int x = 1; x <= 8; ++x) {
        for (int y = 1; y <= 8 && x + y < 16; ++y) {
            table += fmt::format("{0},{1},a,{2}\n{0},{1},b,{3}\n", x, y, x + 10 * y, x + 10 * y + 100);
        }
    }
    scratch.write("t.csv", table);
    scratch.write("p.json", R"({"table": "t.csv", "baseline": {"x": 1, "y": 1, "loops": "a"},
        "parameters": {"x": {"range": [1, 8]}, "y": {"range": [1, 8]}, "loops": {"values": ["a", "b"], "virtual": true}},
        "derived": {"overB": "loops == 'b'"}, "constraints": ["x + y < 16"]})");
}

} // namespace

TEST_CASE("every strategy searches just what --fix leaves, and names the best of that", "[fixing]")
{
    const Scratch scratch;
    write_table_problem(scratch);
    scratch.write("f.knowledge", "y = 5\noverB = true\n");
    const std::string strategy = GENERATE(from_range(ga::strategy_names()));
    const Json result = succeed(scratch, "tune p.json --fix f.knowledge --json --seed 1 --strategy " + strategy).json();
    CHECK(at(result, "ended") == "exhausted");
    CHECK(at(result, "config") == R"({"x":1,"y":5,"loops":"b"})");
    CHECK(at(result, "baseline.objective") == "11.0");
    const auto rows = exported(scratch);
    REQUIRE(rows.size() == 9);
    CHECK(rows[1].at("x") == rows[0].at("x"));
    for (std::size_t index = 1; index < rows.size(); ++index) {
        CHECK(rows[index].at("y") + rows[index].at("loops") == "5b");
    }
}

TEST_CASE("a search with a fixed parameter makes the same trials as one whose problem has only that value", "[fixing]")
{
    const Scratch scratch;
    const auto write_problem = [&](const std::string& name, const std::string& tile, const std::string& kind) {
        scratch.write(name, fmt::format(R"({{"deterministic": true, "derived": {{"isB": "kind == 'b'"}},
            "parameters": {{"x": {{"range": [1, 50]}}, "y": {{"range": [1, 50]}}, "tile": {}, "kind": {}}},
            "stages": [{{"name": "run", "run": ["echo", "{{x}}{{y}}"], "metrics": {{"time": {{"regex": "(.+)$"}}}}}}]}})",
                                        tile, kind));
    };
    write_problem("wide.json", R"({"range": [16, 1000000000], "step": 16, "init": "pareto"})", R"(["a", "b", "c"])");
    write_problem("narrow.json", "[160000]", R"(["b"])");
    scratch.write("f.json", R"({"tile": 160000})");
    scratch.write("g.json", R"({"kind": "b"})");
    const std::string options =
        " --budget 14 --population-size 4 --seed 5 --strategy " + GENERATE(from_range(ga::strategy_names()));
    succeed(scratch, "tune wide.json --fix f.json --fix g.json" + options);
    succeed(scratch, "tune narrow.json --db narrow.db" + options);
    CHECK(exported(scratch) == exported(scratch, "--db narrow.db"));
}

TEST_CASE("a tuned .knowledge file can be fixed, although the generator's repairs have left the space", "[fixing]")
{
    const Scratch scratch;
    write_table_problem(scratch);
    Program program(scratch, {"ask-tell", "p.json", "--budget", "1"});
    program.read_line();
    program.send(R"({"id": 1, "metrics": {"time": 1}, "repairs": {"x": 0, "y": 3}})"
                 "\n");
    program.wait();
    succeed(scratch, "export --output tuned.knowledge");
    const ProgramResult ended = succeed(scratch, "check p.json --fix tuned.knowledge --json");
    CHECK(at(ended.json(), "size") == "8");
    CHECK(at(ended.json(), "config.y") == "3");
    CHECK_THAT(ended.err, has("x is left to the search"));
}

TEST_CASE("a stored best that matches the fixed parameters only through repairs is not lost to the search", "[fixing]")
{
    const Scratch scratch;
    write_table_problem(scratch);
    Program program(scratch, {"ask-tell", "p.json", "--budget", "1"});
    program.read_line();
    program.send(R"({"id": 1, "metrics": {"time": 1}, "repairs": {"x": 7, "y": 3}})"
                 "\n");
    program.wait();
    scratch.write("f.json", R"({"y": 3})");
    Program fixed(scratch, {"ask-tell", "p.json", "--fix", "f.json"});
    CHECK(at(support::parse_json(fixed.read_line(), "an ask"), "config") == R"({"x":7,"y":3,"loops":"a"})");
    fixed.wait();
}

TEST_CASE("searches with and without fixed parameters share their revision and their trials", "[fixing]")
{
    const Scratch scratch;
    write_table_problem(scratch);
    scratch.write("f.json", R"({"y": 5})");
    succeed(scratch, "tune p.json --fix f.json --budget 6 --seed 1");
    CHECK_THAT(succeed(scratch, "tune p.json --budget 10 --seed 1").err, has("Building on 6 trials"));
    const ProgramResult fixed = succeed(scratch, "tune p.json --fix f.json --seed 2 --json");
    CHECK(at(fixed.json(), "revision") == "1");
    CHECK(at(fixed.json(), "config") == R"({"x":1,"y":5,"loops":"a"})");
    CHECK_THAT(fixed.err, has("Fixed: y=5.") && has("trial 1 measured better"));
    CHECK(at(succeed(scratch, "best --json").json(), "trial") == "1");
}

TEST_CASE("resume makes the same trials although the --fix and --start-from files are gone", "[fixing]")
{
    const Scratch scratch;
    write_table_problem(scratch);
    scratch.write("f.json", R"({"loops": "b"})");
    scratch.write("s.json", R"({"x": 7})");
    const std::string command = "tune p.json --fix f.json --start-from s.json --seed 4 --strategy " +
                                GENERATE(from_range(ga::strategy_names()));
    succeed(scratch, command + " --budget 25 --db whole.db");
    succeed(scratch, command + " --budget 3");
    std::filesystem::remove(scratch / "f.json");
    std::filesystem::remove(scratch / "s.json");
    succeed(scratch, "resume --budget 25");
    CHECK(exported(scratch) == exported(scratch, "--db whole.db"));
}

TEST_CASE("--start-from seeds every population and fixes nothing", "[fixing]")
{
    const Scratch scratch;
    write_table_problem(scratch);
    scratch.write("s.json", R"({"config": {"x": 6, "y": 7, "loops": "b"}})");
    succeed(scratch, "tune p.json --start-from s.json --populations 3 --budget 20 --seed 1");
    const Json all = succeed(scratch, "export --json").json();
    CHECK(at(all, "trials.1.config") == R"({"x":6,"y":7,"loops":"b"})");
    std::set<std::string> populations;
    for (const std::string trial : {"1", "2", "3"}) {
        CHECK(at(all, "trials." + trial + ".lineage.origin") == "start");
        populations.insert(at(all, "trials." + trial + ".lineage.population"));
    }
    CHECK(populations.size() == 3);
    const auto rows = exported(scratch);
    CHECK(std::count_if(rows.begin(), rows.end(), [](const auto& row) { return row.at("y") != "7"; }) > 8);
}

TEST_CASE("a faster baseline that violates --fix neither wins, nor cuts runs short, nor affects the reduction",
          "[fixing]")
{
    const Scratch scratch;
    scratch.script("run.sh", "test $1 = 1 || sleep 0.06; echo t=$(($1 * 100 + $2))");
    scratch.write("p.json",
                  R"({"baseline": {"x": 1, "y": 2, "z": 1}, "reduce": true, "cutoff": {"factor": 3, "slack": 0},
        "confirm": {"finalists": 1, "rounds": 6}, "repetitions": 1, "warmup": 0,
        "parameters": {"x": [1, 2], "y": [1, 2], "z": [1, 2]}, "stages": [{"name": "run",
        "run": ["{problem_dir}/run.sh", "{x}", "{y}", "{z}"], "metrics": {"time": {"regex": "^t=(.+)$"}}}]})");
    scratch.write("f.json", R"({"x": 2})");
    const Json result = succeed(scratch, "tune p.json --fix f.json --seed 1 --json").json();
    CHECK(at(result, "config.x") == "2");
    CHECK(at(result, "config.z") == "1");
    CHECK(std::stod(at(result, "speedup")) == Approx(0.505).margin(0.005));
    const auto rows = exported(scratch);
    CHECK(std::count_if(rows.begin(), rows.end(), [](const auto& row) { return row.at("x") == "1"; }) == 1);
}

TEST_CASE("ask-tell asks only for what matches the fixed parameters, whatever the generator repairs", "[fixing]")
{
    const Scratch scratch;
    write_table_problem(scratch);
    scratch.write("f.json", R"({"y": 5})");
    Program program(scratch, support::split_words("ask-tell p.json --fix f.json --budget 12 --population-size 3 "
                                                  "--seed 1 --strategy " +
                                                  GENERATE(from_range(ga::strategy_names()))));
    int asks = 0;
    Json message = support::parse_json(program.read_line(), "an ask");
    for (; message.find("best") == nullptr; message = support::parse_json(program.read_line(), "an ask"), ++asks) {
        CHECK(at(message, "config.y") == "5");
        program.send(fmt::format("{{\"id\": {}, \"metrics\": {{\"time\": {}}}, \"repairs\": {{\"y\": 2}}}}\n",
                                 at(message, "id"), at(message, "config.x")));
    }
    CHECK(asks == 12);
    CHECK(at(message, "best.y") == "5");
    CHECK(program.wait().status == 0);
}

TEST_CASE("conflicts are refused before anything is stored, and check shows what is left", "[fixing]")
{
    const Scratch scratch;
    write_table_problem(scratch);
    scratch.write("x.json", R"({"x": 8})");
    scratch.write("y.json", R"({"y": 8})");
    const ProgramResult ended = run(scratch, "tune p.json --fix x.json --fix y.json");
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has("y.json") && has("x + y < 16"));
    CHECK(!std::filesystem::exists(scratch / "lamarck.db"));
    CHECK_THAT(succeed(scratch, "check p.json --fix x.json").out, has("14, of 126 without --fix"));
    CHECK_THAT(succeed(scratch, "tune p.json --fix x.json --start-from y.json --budget 3").err,
               has("y=8 gives way to --fix"));
}
