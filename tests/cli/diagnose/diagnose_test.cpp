#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/cli/diagnose/fixtures.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/variable.hpp"

#include <cstdlib>

using namespace lamarck;
using namespace lamarck::testing;
using support::contains;
using support::Json;
namespace fs = std::filesystem;

TEST_CASE("diagnose refuses bad usage before it builds anything", "[diagnose]")
{
    const Scratch scratch;
    write_program(scratch, "divisions.c");
    scratch.write("bare.json", R"({"parameters": {"a": [1]}})");
    scratch.write("rules.json", R"({"rules": {"divisions": {"thresholds": {"least_shar": 1}}}})");
    scratch.write("metrics.csv", "where,misses\nmain,3\n");
    const auto [arguments, message] = GENERATE(table<std::string, std::string>({
        {"", "name the problem file"},
        {"bare.json", "no program to diagnose"},
        {"problem.json --apply --no-search", "only what a search has confirmed"},
        {"problem.json --last", "holds no diagnosis of problem.json"},
        {"problem.json --rules rules.json",
         "rules.json:1: rules.divisions.thresholds.least_shar: the rule does not read"},
        {"problem.json --metrics metrics.csv", "metrics.csv: no header has the columns"},
        {"problem.json --event cycels", "--event cycels"},
        {"problem.json --config opt=7", "cannot be '7'"},
    }));
    const ProgramResult ended = run(scratch, "diagnose " + arguments);
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has(message));
    CHECK_FALSE(fs::exists(scratch / "lamarck-work"));
}

TEST_CASE("a build that fails is quoted", "[diagnose]")
{
    const Scratch scratch;
    write_program(scratch, "divisions.c");
    scratch.write("divisions.c", "int main(void) { return undeclared; }\n");
    const ProgramResult ended = run(scratch, "diagnose problem.json");
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has("the stage 'stage1' fails") && has("undeclared"));
}

TEST_CASE("without perf, diagnose says what to do and goes on with what is known", "[diagnose]")
{
    const Scratch scratch;
    const Scratch tools;
    write_program(scratch, "access_order.c");
    const bool is_missing = GENERATE(true, false);
    for (const fs::path& tool : is_missing ? support::glob("/usr/bin/*") : std::vector<fs::path>()) {
        if (tool.filename() != "perf") {
            fs::create_symlink(tool, tools / tool.filename());
        }
    }
    const Variable path("PATH", is_missing ? tools.path().native() : path_with_forbidden_perf(tools));
    const Json diagnosis = diagnose(scratch);
    CHECK_THAT(at(diagnosis, "notes"), has(is_missing ? "linux-perf" : "perf_event_paranoid"));
    CHECK(at(diagnosis, "findings.0.rule") == "access_order");
    CHECK(at(diagnosis, "findings.0.line") == marked_line(scratch, "access_order.c"));
    CHECK(at(diagnosis, "findings.0.share") == "null");
    CHECK(at(diagnosis, "rules.divisions") ==
          R"({"fired":0,"not_fired":0,"not_applicable":1,"missing":["share","compute_share"]})");
}

TEST_CASE("a diagnosis without a search is reported, also after a merge, and users' text stays text", "[diagnose]")
{
    const Scratch scratch;
    const Scratch tools;
    const Variable path("PATH", path_with_forbidden_perf(tools));
    write_program(scratch, "access_order.c");
    scratch.write("rules.json", succeed(scratch, "diagnose --print-rules").out);
    scratch.write("more.json", R"({"rules": {"access_order": {"title": "<script>jumps"}}})");
    const ProgramResult ended = succeed(scratch, "diagnose problem.json --rules rules.json --rules more.json");
    CHECK_THAT(ended.out, has("access_order.c:10, inner loop in main") && has("for lack of share"));
    succeed(scratch, "merge lamarck.db --db all.db");
    succeed(scratch, "merge lamarck.db --db all.db");
    CHECK(at(succeed(scratch, "report --db all.db --problem problem.json --json").json(), "diagnoses") == "1");
    CHECK_THAT(scratch.read("report.html"), has("access_order.c:10") && has("&lt;script&gt;jumps"));
    CHECK(run(scratch, "report --problem other").status == 2);
}

TEST_CASE("a make that builds in the user's folder gives lines and reports, and changes nothing there", "[perf]")
{
    const Scratch scratch;
    write_program(scratch, "divisions.c");
    scratch.write("my app/src/divisions.c", scratch.read("divisions.c"));
    scratch.write("my app/src/Makefile", "app: divisions.o\n\t$(CC) $^ -o $@\n");
    scratch.write("my app/tune/problem.json", R"({"parameters": {"n": [1]}, "stages": [
        {"shell": "make -C {problem_dir}/../src CFLAGS=-O2"}, {"run": ["{problem_dir}/../src/app"]}]})");
    REQUIRE(std::system(("make -s -C " + support::shell_quote((scratch / "my app/src").native())).c_str()) == 0);
    const auto before = contents_below(scratch / "my app");
    const ProgramResult ended =
        Program(scratch, {"diagnose", "my app/tune/problem.json", "--no-search", "--json"}).wait();
    INFO(ended.err);
    const std::vector<Json> findings = findings_of(ended.json(), "divisions");
    REQUIRE(findings.size() == 1);
    CHECK(at(findings[0], "file") == "src/divisions.c");
    CHECK(at(findings[0], "evidence.vectorized") == "false");
    CHECK(contents_below(scratch / "my app") == before);
}

TEST_CASE("a program that was built elsewhere is diagnosed by routine", "[perf]")
{
    const Scratch scratch;
    write_program(scratch, "missed_vectorization.c");
    REQUIRE(std::system(("cd " + scratch.path().native() + " && cc -O2 -no-pie *.c -o app").c_str()) == 0);
    scratch.write("problem.json", R"({"parameters": {"n": [1]}, "stages": [{"run": ["{problem_dir}/app"]}]})");
    const Json diagnosis = diagnose(scratch);
    CHECK(at(diagnosis, "hot_spots.1.routine") == "add");
    CHECK_THAT(at(diagnosis, "notes"), has("No call of a compiler") && has("no line tables"));
    CHECK(at(diagnosis, "hot_spots.1.rules.blocking_communication") ==
          R"({"result":"not_applicable","missing":["blocking_calls"]})");
}

TEST_CASE("users' rules read counters and other tools' metrics", "[perf]")
{
    const Scratch scratch;
    write_program(scratch, "page_faults.c");
    scratch.write("tool.csv", "File;Line;Function;Cache misses;Watts\r\nsrc/page_faults.c;11;;1,5;\r\n"
                              "page_faults.c;13;;2;\r\n;;;;130\r\nother.c;1;;9;\r\n");
    scratch.write("rules.json", R"({"rules": {"page_faults": null,
        "mine": {"scope": "loop", "when": "cache_misses == 3.5 and watts > limit and faults > 10", "thresholds": {"limit": 100}},
        "calm": {"scope": "program", "when": "watts > 200"},
        "blind": {"scope": "program", "when": "watts > 200 and flops > 1"}}})");
    const Json diagnosis = diagnose(scratch, "--rules rules.json --metrics tool.csv --event faults=minor-faults");
    CHECK(at(diagnosis, "rules.mine.fired") == "1");
    CHECK(at(diagnosis, "hot_spots.0.rules.calm.result") == "not_fired");
    CHECK(at(diagnosis, "hot_spots.0.rules.blind") == R"({"result":"not_applicable","missing":["flops"]})");
    CHECK(diagnosis.find("rules")->find("page_faults") == nullptr);
    CHECK_THAT(at(diagnosis, "notes"), has("1 row of --metrics"));
}

TEST_CASE("time spent blocked in a read counts for its line, or a note says that it cannot", "[perf]")
{
    const Scratch scratch;
    write_program(scratch, "divisions.c", ProgramForm::faulty, "gcc", "(sleep 1; echo x) |");
    scratch.write("divisions.c", "#include <unistd.h>\nint main(void) {\n  char c;\n  volatile int n = 0;\n"
                                 "  if (read(0, &c, 1) != 1) return 1;\n  while (n < 9000000) ++n;\n}\n");
    const Json diagnosis = diagnose(scratch);
    if (!contains(at(diagnosis, "notes"), "blocked in I/O is not counted")) {
        CHECK(at(diagnosis, "hot_spots.1.line") == "5");
        CHECK(std::stod(at(diagnosis, "hot_spots.1.metrics.io_share")) > 0.9);
        CHECK(std::stod(at(diagnosis, "hot_spots.1.metrics.blocked_share")) > 0.9);
    }
    CHECK(at(diagnosis, "samples") != "0");
}

TEST_CASE("the search picks the settings that gain, and not one that changes the output", "[diagnose]")
{
    const Scratch scratch;
    const Scratch tools;
    const Variable path("PATH", path_with_forbidden_perf(tools));
    scratch.write("main.c", R"(#include <stdio.h>
        #include <stdlib.h>
        int main(void) {
            const char* mode = getenv("MODE");
            printf("result %d\ncost %d\n", 1 + !!getenv("CHEAT"), 100 - GAIN - (*mode == 'b') * 20 - !!getenv("CHEAT") * 40);
        })");
    const std::string command = GENERATE(R"("run": ["./app"])", R"("shell": "./app")");
    scratch.write("problem.json",
                  R"json({"parameters": {"gain": [0, 5]}, "baseline": {"gain": 0}, "deterministic": true,
        "stages": [{"shell": "cc -DGAIN={gain} {problem_dir}/main.c -o app", "produces": "app"},
                   {"env": {"MODE": "own"}, "metrics": {"time": {"regex": "cost (\\d+)"}}, )json" +
                      command + "}]}");
    scratch.write("rules.json", R"({"rules": {"mine": {"scope": "program", "when": "cpus > 0", "remedies": [
        {"name": "gain", "flags": "-UGAIN -DGAIN=30"}, {"name": "mode", "values": ["a", "b"], "env": {"MODE": "{value}"}},
        {"name": "cheat", "env": {"CHEAT": "{cpus}"}}, {"name": "idle", "env": {"IDLE": "1"}},
        {"name": "rough", "flags": "-ffast-math", "inexact": true}]}}})");
    const Json diagnosis = diagnose(scratch, "--rules rules.json --seed 1 --budget 40");
    CHECK(at(diagnosis, "chosen") == R"({"gain_":true,"mode":"b"})");
    CHECK(std::stod(at(diagnosis, "speedup")) == Approx(2));
    CHECK(at(diagnosis, "search.config.gain") == "0");
    CHECK_THAT(at(diagnosis, "findings.0.remedies.4.declined"), has("tolerance"));
    CHECK(at(diagnosis, "settings") == R"({"flags":{"gcc":"-UGAIN -DGAIN=30"},"env":{"MODE":"b"}})");
    CHECK_THAT(scratch.read(at(diagnosis, "best_settings")),
               has("\nexport TUNED_GCC_FLAGS='-UGAIN -DGAIN=30'\nexport MODE=b\n"));
    succeed(scratch, "report");
    CHECK_THAT(scratch.read("report.html"), has("fails: wrong_output") && has("chosen: b"));
}

TEST_CASE("each setting gets a switch of its own, whatever it is called", "[diagnose]")
{
    const Scratch scratch;
    const Scratch tools;
    const Variable path("PATH", path_with_forbidden_perf(tools));
    scratch.write("problem.json",
                  R"({"parameters": {"n": [1]}, "stages": [{"run": ["true"], "metrics": {"t": "wall"}}]})");
    scratch.write("rules.json", R"({"rules": {"mine": {"scope": "program", "when": "cpus > 0", "remedies": [
        {"name": "time", "env": {"A": "1"}}, {"name": "in", "env": {"A": "1"}}, {"name": "t", "env": {"A": "1"}},
        {"name": "x", "env": {"A": "1"}}, {"name": "x", "env": {"A": "2"}}, {"name": "x", "env": {"A": "1"}}]}}})");
    const Json diagnosis = diagnose(scratch, "--no-search --rules rules.json");
    Words names;
    const Json finding = findings_of(diagnosis, "mine").at(0);
    for (const Json& remedy : *finding.find("remedies")->as<Json::Array>()) {
        names.push_back(at(remedy, "name"));
    }
    CHECK(names == Words{"time_", "in_", "t_", "x", "x_", "x"});
    succeed(scratch, "check " + at(diagnosis, "remedy_problem"));
    CHECK_THAT(succeed(scratch, "tune --budget 1 " + at(diagnosis, "remedy_problem")).err,
               has("results are not checked"));
}
