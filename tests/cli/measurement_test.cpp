#include "support/text.hpp"
#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

#include <csignal>

using namespace lamarck;
using namespace lamarck::testing;
using support::Json;

namespace {

/// The script gets x as $1, and finds in $n how often it has run with that value, this time included.
void write_counted_problem(const Scratch& scratch, const std::string& script, const std::string& keys = "",
                           int values = 6)
{
    scratch.script("run.sh", "echo $1 >> ../../../runs; n=$(grep -cx $1 ../../../runs); " + script);
    scratch.write("p.json", "{" + keys + R"("baseline": {"x": 3}, "parameters": {"x": {"range": [1, )" +
                                std::to_string(values) + R"(]}}, "stages": [{"name": "run",
        "run": ["{problem_dir}/run.sh", "{x}"], "metrics": {"time": {"regex": "^t=(.+)$"}}}]})");
}

long runs_of(const Scratch& scratch, const std::string& x)
{
    const Words runs = lines_of(scratch, "runs");
    return std::count(runs.begin(), runs.end(), x);
}

Json trial_with(const Scratch& scratch, const std::string& x)
{
    const Json all = succeed(scratch, "export --json").json();
    const Json::Array& trials = *all.find("trials")->as<Json::Array>();
    return *std::find_if(trials.begin(), trials.end(), [&](const Json& trial) { return at(trial, "config.x") == x; });
}

} // namespace

TEST_CASE("the winner is decided by fresh runs, not by early luck")
{
    const Scratch scratch;
    write_counted_problem(scratch,
                          "case $1 in 1) test $n -le 3 && echo t=10 || echo t=150;; 2) echo t=$((49 + n % 3));; "
                          "*) echo t=$(($1 * 100 - 200));; esac");
    const ProgramResult ended = succeed(scratch, "tune p.json --strategy random");
    CHECK_THAT(ended.out, has("time = 50 (median of 8 fresh runs)") && has("2.000x (95 % interval"));
    const Json best = succeed(scratch, "best --json").json();
    CHECK(at(best, "config.x") == "2");
    CHECK(at(best, "confirmation.significant") == "true");
    CHECK(std::stod(at(best, "confirmation.interval.0")) == Approx(2).margin(0.05));
    // A loser has one timed run, beside the observed one.
    CHECK(at(trial_with(scratch, "6"), "sample_count") == "1");
    CHECK(runs_of(scratch, "6") == 2);
    CHECK(exported(scratch).size() == 6);
}

TEST_CASE("where nothing matters it says so, and names the ties")
{
    const Scratch scratch;
    write_counted_problem(scratch, "echo t=$((100 + $(wc -l < ../../../runs) * 7 % 5))");
    CHECK_THAT(succeed(scratch, "tune p.json --seed 1").out, has("no significant gain"));
    const Json best = succeed(scratch, "best --json").json();
    CHECK(at(best, "confirmation.significant") == "false");
    CHECK_THAT(at(best, "confirmation.entrants"), has(R"("tied":true)"));
}

TEST_CASE("a finalist that fails now and then never wins")
{
    const Scratch scratch;
    write_counted_problem(scratch, "test $1$n = 16 && exit 1; echo t=$1");
    CHECK_THAT(succeed(scratch, "tune p.json --strategy random").out, has("Dropped:"));
    CHECK(at(succeed(scratch, "best --json").json(), "config.x") == "2");
}

TEST_CASE("a confirmation that was killed is repeated by resume")
{
    const Scratch scratch;
    write_counted_problem(scratch, "test $1$n = 17 && touch ../../../hanging && sleep 1000; echo t=$1");
    Program program(scratch, {"tune", "p.json", "--strategy", "random"});
    REQUIRE(eventually([&] { return std::filesystem::exists(scratch / "hanging"); }));
    program.signal(GENERATE(SIGINT, SIGKILL));
    program.wait();
    CHECK_THAT(succeed(scratch, "best").out, has("not confirmed"));
    CHECK(at(succeed(scratch, "resume --json").json(), "confirmation.significant") == "true");
}

TEST_CASE("slow first runs are kept apart as warm-ups, and outliers are flagged")
{
    const Scratch scratch;
    scratch.write("warm", "");
    write_counted_problem(scratch,
                          "k=1; test \"$(cat ../../../warm)\" = $PWD || k=3; echo $PWD > ../../../warm; test $1$n = "
                          "33 && k=5; echo t=$(($1 * 10 * k))");
    CHECK(at(succeed(scratch, "tune p.json --strategy random --json").json(), "metrics.time") == "10.0");
    const Json baseline = trial_with(scratch, "3");
    CHECK(at(baseline, "warmups.0.time") == "90.0");
    CHECK(at(baseline, "samples.1.time") == "150.0");
    CHECK(at(baseline, "outliers") == "[1]");
    CHECK(at(baseline, "metrics.time") == "30.0");
}

TEST_CASE("a machine that slows down is reported")
{
    const Scratch scratch;
    write_counted_problem(
        scratch, "test $(wc -l < ../../../runs) -lt 25 && echo t=$((100 + $1)) || echo t=$((150 + $1))", "", 70);
    const ProgramResult ended = succeed(scratch, "tune p.json --strategy random");
    CHECK_THAT(ended.err, has("has drifted"));
    CHECK_THAT(ended.out, has("measures 49 % worse"));
}

TEST_CASE("a run far slower than the best is cut short and kept as a lower bound")
{
    const Scratch scratch;
    write_counted_problem(scratch, "test $1 = 6 && sleep 1000; echo t=$1",
                          R"("deterministic": true, "cutoff": true, )");
    succeed(scratch, "tune p.json");
    const Json slow = trial_with(scratch, "6");
    CHECK(at(slow, "status") == "timeout");
    CHECK_THAT(at(slow, "message"), has("cut short"));
    CHECK(std::stod(at(slow, "metrics.time")) >= 3);
    CHECK(lines_of(scratch, "runs").size() == 6);
}

TEST_CASE("a fast wrong build never wins, with several jobs and after a resume too")
{
    const Scratch scratch;
    write_counted_problem(scratch,
                          "echo t=$1; case $1 in 1) echo sum 1.1;; 2) echo sum 1.0000001;; *) echo sum 1.0;; esac",
                          R"("output": {"relative": 1e-6}, )");
    succeed(scratch, "tune p.json --budget 2 --jobs 4");
    CHECK(at(succeed(scratch, "resume --budget 6 --json").json(), "config.x") == "2");
    CHECK_THAT(at(trial_with(scratch, "1"), "message"), has("line 2 has '1.1' in place of '1.0'"));
    CHECK_THAT(run(scratch, "compare p.json x=1").out, has("wrong_output"));
}

TEST_CASE("a baseline whose output is not steady stops the search with the remedy")
{
    const Scratch scratch;
    write_counted_problem(scratch, "echo t=1; echo stamp $n", R"("output": "exact", )");
    const ProgramResult ended = run(scratch, "tune p.json --jobs 3");
    CHECK(ended.status == 1);
    CHECK_THAT(ended.err, has("differs from run to run") && has("ignore"));
    CHECK(exported(scratch).size() == 1);
}

TEST_CASE("compare measures any configurations, and stores nothing")
{
    const Scratch scratch;
    write_counted_problem(scratch, "echo t=$1");
    succeed(scratch, "tune p.json");
    const std::string before = succeed(scratch, "export --json").out;
    const Json json = succeed(scratch, R"(compare p.json x=6 best baseline trial:1 {"x":2} --json)").json();
    CHECK(at(json, "winner") == "1");
    CHECK(std::stod(at(json, "speedup")) == Approx(6));
    CHECK(at(json, "entrants.3.config.x") == "3");
    CHECK(at(json, "entrants.4.objective") == "2.0");
    CHECK_THAT(succeed(scratch, "compare p.json x=5").out, has("no significant gain") && has("0.600x"));
    CHECK(run(scratch, "compare p.json trial:99").status == 2);
    CHECK(succeed(scratch, "export --json").out == before);
}

TEST_CASE("with two objectives the front is reported")
{
    const Scratch scratch;
    scratch.write("t.csv", "x,time,rate\n1,1,10\n2,2,30\n3,3,20\n4,4,50\n5,4,40\n");
    scratch.write("p.json", R"({"table": "t.csv", "parameters": {"x": {"range": [1, 5]}},
                                "objective": [{"minimize": "time"}, {"maximize": "rate"}]})");
    CHECK_THAT(succeed(scratch, "tune p.json").out, has("Pareto front"));
    const Json best = succeed(scratch, "best --json").json();
    CHECK(best.find("pareto_front")->as<Json::Array>()->size() == 3);
    CHECK(at(best, "pareto_front.1.config.x") == "2");
    CHECK(at(best, "pareto_front.2.second_objective") == "50.0");
}

TEST_CASE("the winner is reduced to the settings that matter, within the budget")
{
    const Scratch scratch;
    std::string parameters;
    std::string baseline;
    std::string arguments;
    for (const char name : std::string("abcdefghijklmnop")) {
        parameters += std::string(parameters.empty() ? "\"" : ", \"") + name + "\": [0, 1]";
        baseline += std::string(baseline.empty() ? "\"" : ", \"") + name + "\": 0";
        arguments += std::string(", \"{") + name + "}\"";
    }
    scratch.script("run.sh", "echo t=$((100 - 30 * $2 - 20 * $5 * $7))");
    scratch.write("p.json", R"({"reduce": true, "parameters": {)" + parameters + R"(}, "baseline": {)" + baseline +
                                R"(}, "stages": [{"run": ["{problem_dir}/run.sh")" + arguments +
                                R"(], "metrics": {"time": {"regex": "t=(.+)$"}}}]})");
    const Json answer = succeed(scratch, "tune p.json --budget 60 --seed 1 --jobs 2 --json").json();
    Words changed;
    for (const auto& [name, value] : *answer.find("config")->as<Json::Object>()) {
        if (value.dump() == "1") {
            changed.push_back(name);
        }
    }
    CHECK(changed == Words{"b", "e", "g"});
    CHECK(exported(scratch).size() <= 60);
}

TEST_CASE("output is compared with the present baseline's, and whole or not at all")
{
    const Scratch scratch;
    write_counted_problem(scratch, "echo t=$1; echo result $(($1 / 3))", R"("output": "exact", )");
    CHECK(at(succeed(scratch, "tune p.json --json").json(), "config.x") == "3");
    scratch.write("p.json", support::replace_all(scratch.read("p.json"), R"({"x": 3})", R"({"x": 2})"));
    CHECK(at(succeed(scratch, "tune p.json --json").json(), "config.x") == "1");

    scratch.script("run.sh", "seq 1000000; echo t=$1");
    const ProgramResult ended = run(scratch, "tune p.json");
    CHECK(ended.status == 1);
    CHECK_THAT(ended.err, has("output_limit"));
}

TEST_CASE("the result states the objective once, and other metrics beside it")
{
    const Scratch scratch;
    write_counted_problem(scratch, "echo t=$1");
    CHECK_THAT(succeed(scratch, "tune p.json --budget 2").out, !has("Metrics:"));
    scratch.write("p.json", support::replace_all(scratch.read("p.json"), R"("metrics": {)",
                                                 R"("metrics": {"size": {"regex": "[0-9]"}, )"));
    CHECK_THAT(succeed(scratch, "tune p.json").out, has("Metrics:   size 1\n"));
}

TEST_CASE("flags leaves the original tree alone, however its path is spelt")
{
    const Scratch scratch;
    const auto [folder, written] = GENERATE(table<std::string, std::string>(
        {{"src", "src"}, {"my src", "'my src'"}, {"my src", "my\\ src"}, {"Léa's", "\"Léa's\""}}));
    const std::string tree = scratch / written;
    scratch.script(folder + "/app", "touch " + tree + "/touched");
    const auto [build, line] = GENERATE(table<std::string, std::string>({{"true {flags}", "cd TREE && ./app"},
                                                                         {"true {flags}", "nice TREE/app"},
                                                                         {"true {flags}", "./app >TREE/touched"},
                                                                         {"TREE/app {flags}", "./app"}}));
    const ProgramResult ended =
        Program(scratch, {"flags", "--tree", folder, "--db", "r.db", "--work-dir", "w", "--build",
                          support::replace_all(build, "TREE", tree), "--run", support::replace_all(line, "TREE", tree)})
            .wait();
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has("wrote no program"));
    CHECK_FALSE(std::filesystem::exists(scratch / folder / "touched"));
}
