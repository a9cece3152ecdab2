#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

#include <set>

using namespace lamarck;
using namespace lamarck::testing;

namespace {

/// A problem whose one stage is a script that gets x and y.
void write_script_problem(const Scratch& scratch, const std::string& script, const std::string& stage_keys = "")
{
    scratch.script("measure.sh", script);
    scratch.write("p.json", R"({"deterministic": true, "baseline": {"x": 6, "y": 1}, "constraints": ["x != y"],
        "parameters": {"x": {"range": [1, 6]}, "y": {"range": [1, 4]}},
        "stages": [{"name": "measure", "run": ["{problem_dir}/measure.sh", "{x}", "{y}"], )" +
                                stage_keys + R"( "metrics": {"time": {"regex": "t=(.+)$"}}}]})");
}

const std::string k_sum = "echo t=$(($1 + 10 * $2))";

} // namespace

TEST_CASE("a small space is searched to its end, each configuration once, and the answer is stored")
{
    const Scratch scratch;
    write_script_problem(scratch, "echo $1 $2 >> ../../../calls; " + k_sum);
    const std::string options = GENERATE("", "--strategy classic --populations 3 --topology ring --jobs 3");
    const support::Json answer = succeed(scratch, "tune p.json --budget 99 --seed 1 --json " + options).json();
    CHECK(at(answer, "ended") == "exhausted");
    CHECK(at(answer, "config") == R"({"x":2,"y":1})");
    CHECK(at(answer, "baseline.metrics.time") == "16.0");
    const Words calls = lines_of(scratch, "calls");
    CHECK(calls.size() == 20);
    CHECK(std::set(calls.begin(), calls.end()).size() == 20);

    const support::Json best = succeed(scratch, "best --json").json();
    CHECK(at(best, "metrics.time") == "12.0");
    CHECK(std::stod(at(best, "speedup")) == Approx(16.0 / 12));
    CHECK(at(best, "current") == "true");
    CHECK(exported(scratch).size() == 20);
    CHECK_THAT(succeed(scratch, "status").out, has("20/99") && has("ended: exhausted"));
    const support::Json all = succeed(scratch, "export --format json").json();
    // With several jobs, the baseline need not be the first to end.
    const std::string baseline = "trials." + std::to_string(std::stoi(at(answer, "baseline.trial")) - 1);
    CHECK(at(all, baseline + ".lineage.origin") == "baseline");
    CHECK(at(all, baseline + ".samples") == R"([{"time":16.0}])");
    CHECK(at(all, "searches.0.machine.toolchain") != "missing");
    CHECK(at(all, "definition.constraints.0") == "x != y");
}

TEST_CASE("the same seed gives the same search, and the budget ends it")
{
    const Scratch scratch;
    write_script_problem(scratch, k_sum);
    const ProgramResult first = succeed(scratch, "tune p.json --budget 12 --seed 4 --db a.db");
    succeed(scratch, "tune p.json --budget 12 --seed 4 --db b.db");
    succeed(scratch, "tune p.json --budget 12 --seed 5 --db c.db");
    CHECK_THAT(first.out, has("the budget is spent: 12 trials"));
    CHECK_THAT(first.err, has("[1/12, best 16") && !has("\r"));
    CHECK(exported(scratch, "--db a.db") == exported(scratch, "--db b.db"));
    CHECK(exported(scratch, "--db a.db") != exported(scratch, "--db c.db"));
}

TEST_CASE("a time budget ends the search, also in the middle of an evaluation")
{
    const Scratch scratch;
    write_script_problem(scratch, "test $1$2 = 61 || sleep 1000; " + k_sum);
    CHECK_THAT(succeed(scratch, "tune p.json --time 2s").out, has("the time is up: 1 trial"));
}

TEST_CASE("failures are stored with their cause and never end the search, and few folders stay")
{
    const Scratch scratch;
    write_script_problem(
        scratch,
        "case $1$2 in 1?) echo boom >&2; kill -SEGV $$;; 21) sleep 100;; 3?) echo t=0;; 4?) echo t=nan;; "
        "51) echo nothing;; *) " +
            k_sum + ";; esac",
        R"("timeout": 1,)");
    const support::Json answer = succeed(scratch, "tune p.json --work-dir work --json").json();
    CHECK(at(answer, "statuses") == R"({"ok":9,"run_failed":10,"timeout":1})");
    CHECK(at(answer, "config") == R"({"x":6,"y":1})");
    CHECK_THAT(succeed(scratch, "export --json").out, has(R"("log":"boom\n")") && has("signal 11"));
    const std::string root = support::glob_escape(scratch.path().native()) + "/work/*/";
    CHECK(support::glob(root + "failed-*").size() == 5);
    CHECK(support::glob(root + "trial-1").size() == 1);
    CHECK(support::glob(root + "*").size() == 6);
}

TEST_CASE("ten first failures of one kind stop the search and show the cause, and resume goes on")
{
    const Scratch scratch;
    write_script_problem(scratch, "echo 'licence server down' >&2; exit 3");
    const ProgramResult ended = run(scratch, "tune p.json");
    CHECK(ended.status == 1);
    CHECK_THAT(ended.out, has("first 10 evaluations all failed alike"));
    CHECK_THAT(ended.err, has("licence server down") && has("exit status 3"));
    CHECK(exported(scratch).size() == 10);
    CHECK(run(scratch, "resume").status == 1);
    CHECK(exported(scratch).size() == 20);
    CHECK(at(run(scratch, "best --json").json(), "config") == "null");
}

TEST_CASE("a second search builds on the first, but not on one where nothing worked")
{
    const Scratch scratch;
    write_script_problem(scratch, "test -e ../../../mended || exit 1; echo $1 $2 >> ../../../calls; " + k_sum);
    CHECK(run(scratch, "tune p.json --budget 4 --seed 1").status == 1);
    scratch.write("mended", "");
    succeed(scratch, "tune p.json --budget 8 --seed 1");
    const ProgramResult third = succeed(scratch, "tune p.json --seed 1");
    CHECK_THAT(third.err, has("Building on 8 trials"));
    CHECK_THAT(third.out, has("12 trials") && has("time = 12"));
    CHECK(lines_of(scratch, "calls").size() == 20);
}

TEST_CASE("results of a changed source, command or platform are never passed off as current")
{
    const Scratch scratch;
    write_script_problem(scratch, k_sum);
    succeed(scratch, "tune p.json --budget 5");
    const std::string text = scratch.read("p.json");
    const auto [change, reason] =
        GENERATE(table<int, std::string>({{0, "measure.sh has changed"}, {1, "commands"}, {2, "platform"}}));
    if (change == 0) {
        scratch.script("measure.sh", "echo t=$((100 + $1))");
    } else {
        scratch.write("p.json", change == 1 ? support::replace_all(text, R"("{x}", "{y}")", R"("{y}", "{x}")")
                                            : R"({"aspects": {"platform": "other"}, )" + text.substr(1));
    }
    const ProgramResult best = succeed(scratch, "best --json");
    CHECK(at(best.json(), "current") == "false");
    CHECK_THAT(best.err, has("not current") && has(reason));
    CHECK_THAT(succeed(scratch, "export").err, has("not current"));
    CHECK_THAT(succeed(scratch, "status").out, has("not current"));
    const ProgramResult resumed = run(scratch, "resume --budget 9");
    CHECK(resumed.status == 2);
    CHECK_THAT(resumed.err, has(reason));

    CHECK_THAT(succeed(scratch, "tune p.json --budget 3").err, has("kept apart"));
    CHECK(exported(scratch).size() == 3);
    CHECK(exported(scratch, "--revision 1").size() == 5);
}

TEST_CASE("a log that the command names is no input")
{
    const Scratch scratch;
    write_script_problem(scratch, "echo $1 >> $3; " + k_sum);
    scratch.write("p.json", support::replace_all(scratch.read("p.json"), R"("{y}")", R"("{y}", "{problem_dir}/log")"));
    scratch.write("log", "");
    succeed(scratch, "tune p.json --budget 5");
    CHECK(at(succeed(scratch, "resume --budget 8 --json").json(), "trials") == "8");
}

TEST_CASE("the Poisson example is tuned through the adapter, and its export is a file that the generator leaves alone")
{
    const Scratch scratch;
    const std::string example = (source_folder() / "examples/poisson").string();
    scratch.write("p.json", R"({"deterministic": true, "fixed": {"maxLevel": 4, "dimensionality": 2, "opt_unroll": 1},
        "parameters": {"opt_unroll_interleave": [false, true], "opt_vectorize": [false, true]},
        "exastencils": {"generator": ["python3", ")" +
                                example + R"(/generate.py"], "settings": ")" + example +
                                R"(/poisson.settings", "knowledge": ")" + example + R"(/poisson.knowledge",
        "platform": ")" + example +
                                R"(/poisson.platform"}})");
    const support::Json answer = succeed(scratch, "tune p.json --strategy random --jobs 4 --json").json();
    CHECK(at(answer, "config.opt_unroll_interleave") == "false");
    const support::Json all = succeed(scratch, "export --json").json();
    std::set<std::string> built;
    for (const support::Json& trial : *all.find("trials")->as<support::Json::Array>()) {
        CHECK(at(trial, "status") == "ok");
        if (trial.find("same_as") == nullptr) {
            CHECK(built.insert(at(trial, "config")).second);
        }
    }
    CHECK(built.size() == 2);
    succeed(scratch, "export --output tuned.knowledge");
    CHECK_THAT(scratch.read("tuned.knowledge"),
               has("opt_unroll_interleave = false") && has("maxLevel = 4") && has("solver_smoother_numPre = 2"));
}

TEST_CASE("an outage gets a warning, and what failed in it can be tried again")
{
    const Scratch scratch;
    write_script_problem(
        scratch,
        "cd ../../../.ccache; test -e down && echo no licence && exit 1; test -e mended || touch down; " + k_sum);
    // Like a licence server, a tool's cache is no input.
    std::filesystem::create_directory(scratch / ".ccache");
    CHECK_THAT(succeed(scratch, "tune p.json").err, has("last 10 trials") && has("no licence"));
    std::filesystem::rename(scratch / ".ccache/down", scratch / ".ccache/mended");
    CHECK(at(succeed(scratch, "tune p.json --json").json(), "run.trials") == "0");
    CHECK(at(succeed(scratch, "tune p.json --retry-failed --json").json(), "config") == R"({"x":2,"y":1})");
    CHECK(at(succeed(scratch, "tune p.json --json").json(), "config") == R"({"x":2,"y":1})");
}

TEST_CASE("imported rows never hide tuned results, and join them only on a named platform")
{
    const Scratch scratch;
    write_script_problem(scratch, k_sum);
    scratch.write("t.csv", "x,y,time\n2,1,0.5\n");
    succeed(scratch, "tune p.json --budget 3");
    CHECK_THAT(succeed(scratch, "import t.csv").err, has("--revision 2"));
    CHECK(exported(scratch).size() == 3);

    scratch.write("p.json", R"({"aspects": {"platform": "ours"}, )" + scratch.read("p.json").substr(1));
    succeed(scratch, "import t.csv --problem p.json --db joint.db");
    CHECK(at(succeed(scratch, "tune p.json --budget 3 --db joint.db --json").json(), "trials") == "4");
    scratch.script("measure.sh", "echo t=1");
    CHECK(at(succeed(scratch, "export --db joint.db --json").json(), "current") == "false");
}
