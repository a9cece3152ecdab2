#include "tests/cli/inputs/shell.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck;
using namespace lamarck::testing;

namespace {

/// `time` is a formula of the shell over the number of the run, `c`, and the digits of the parameters, `$1`.
void write_changing_machine(const Scratch& scratch, const std::string& time, const std::string& space)
{
    scratch.write("count", "0");
    scratch.script("run.sh", "cd ../../..; read c < count; echo $((c += 1)) > count; echo t=$((" + time + "))");
    scratch.write("p.json", "{" + space + R"j(, "stages": [{"run": ["{problem_dir}/run.sh", "{n}"],
        "metrics": {"time": {"regex": "t=(.+)"}}}]})j");
}

} // namespace

TEST_CASE("a step in the machine's speed does not hide the best configuration")
{
    const Scratch scratch;
    const std::string step = std::to_string(GENERATE(6, 20, 45, 70));
    const std::string speeds = GENERATE("3 : 1", "1 : 3");
    CAPTURE(step, speeds);
    write_changing_machine(scratch, "(1000 + c * 37 % 10) * ($1 == 23 ? 1 : 2) * (c > " + step + " ? " + speeds + ")",
                           R"("parameters": {"n": {"range": [1, 30]}}, "baseline": {"n": 1})");
    const support::Json answer = succeed(scratch, "tune p.json --seed 2 --json").json();
    CHECK(at(answer, "config.n") == "23");
    CHECK(std::stod(at(answer, "speedup")) == Approx(2).epsilon(0.02));
}

TEST_CASE("the Pareto front is corrected for a step in the machine's speed")
{
    const Scratch scratch;
    write_changing_machine(scratch, "(1000 + c % 3) * ($1 == 1 ? 4 : $1 == 7 ? 2 : 3) * (c > 5 ? 3 : 1)",
                           R"("parameters": {"n": {"range": [1, 12]}}, "baseline": {"n": 1},
                              "objective": [{"minimize": "time"}, {"minimize": "0 * time"}])");
    const support::Json answer = succeed(scratch, "tune p.json --seed 2 --json").json();
    CHECK(at(answer, "pareto_front.0.config.n") == "7");
    CHECK(std::stod(at(answer, "objective")) == Approx(6000).epsilon(0.01));
    CHECK(std::stod(at(answer, "corrected_objective")) == Approx(2000).epsilon(0.01));
}

TEST_CASE("a campaign's table has the corrected figure of an unconfirmed best")
{
    const Scratch scratch;
    write_changing_machine(
        scratch, "($1 == 1 ? 2000 : 1000) * (c > 3 ? 3 : 1) + $(test $c = 50 && kill $(cat pid); echo 0)",
        R"("parameters": {"n": {"range": [1, 99]}}, "baseline": {"n": 1}, "variants": {"v": ["a", "b"]})");
    const std::string out =
        shell(scratch, R"(sh -c 'echo $$ > pid; exec "$0" tune p.json --budget 190 --seed 2' "$PROGRAM" | tr -s ' ')");
    CHECK_THAT(out, has("Best: time = 1000 (") && has("corrected for drift") && has(" 1000 2.000x (not confirmed)"));
}

TEST_CASE("a disturbance during the reduction does not cost the winner a setting that matters")
{
    const Scratch scratch;
    scratch.write("best", "0");
    write_changing_machine(
        scratch,
        "(1000 + c % 7) * (9 - $1) * $(test $1 = 3 && { read b < best; echo $((b += 1)) > best; "
        "test $b -gt 2 -a $b -lt 6; } && echo 2 || echo 1)",
        R"("parameters": {"a": [0, 2], "b": [0, 1]}, "derived": {"n": "a + b"}, "baseline": {"a": 0, "b": 0},
           "reduce": true, "repetitions": 1, "confirm": {"finalists": 1})");
    const support::Json answer = succeed(scratch, "tune p.json --seed 1 --json").json();
    CHECK(at(answer, "config.b") == "1");
    CHECK(std::stod(at(answer, "speedup")) == Approx(1.5).epsilon(0.02));
}

TEST_CASE("a steady drift is no reason to fix a parameter")
{
    const Scratch scratch;
    write_changing_machine(
        scratch, "20000 - 40 * c + c * c * 7919 % 199",
        R"("parameters": {"n": [1, 2, 3, 4], "a": [1, 2, 3, 4], "b": [1, 2, 3, 4], "c": [1, 2, 3, 4]},
                              "baseline": {"n": 1, "a": 1, "b": 1, "c": 1})");
    CHECK_THAT(succeed(scratch, "tune p.json --budget 50 --seed " + std::to_string(GENERATE(1, 2))).out,
               has("no significant gain"));
    CHECK(shell(scratch, "lamarck knowledge export --output k.json >&2; tr -d ' \\n' < k.json") == "{}");
}

TEST_CASE("a transient fault does not count as a failure of the configuration")
{
    const Scratch scratch;
    const std::string once = "if test {n} = 1 && mkdir {problem_dir}/once; then ";
    std::string beside;
    SECTION("a build stalls")
    {
        write_timed_problem(
            scratch, R"({"timeout": 0.5, "produces": "app", "shell": ")" + once + R"(sleep 9; fi; echo t={n} > app"})",
            R"("shell": "cat app")");
    }
    SECTION("the work folder vanishes")
    {
        write_timed_problem(scratch, R"({"produces": "app", "shell": "echo t={n} > app"})",
                            R"("shell": ")" + once + R"(rm -rf {problem_dir}/lamarck-work; fi; cat app")");
    }
    SECTION("the job is suspended")
    {
        write_timed_problem(scratch, R"({"shell": "true"})",
                            R"("shell": ")" + once +
                                R"(cd {problem_dir}/.ccache; echo $PPID > supervisor; until test -f continued; do )"
                                R"(sleep 0.01; done; echo t=9; else echo t={n}; fi")");
        beside = "(cd .ccache; until test -s supervisor; do sleep 0.01; done; kill -STOP $(cat supervisor); kill -CONT "
                 "$(cat "
                 "supervisor); "
                 "touch continued) & ";
        scratch.write(".ccache/supervisor", "");
    }
    shell(scratch, beside + "lamarck tune p.json");
    CHECK(times(scratch) == "1 2 3");
}

TEST_CASE("a build that always hangs is tried twice")
{
    const Scratch scratch;
    write_timed_problem(scratch, R"({"timeout": 0.3, "produces": "app", "shell": "echo >> ../../../builds; sleep 9"})",
                        R"("shell": "echo t={n}")");
    run(scratch, "tune p.json");
    CHECK(times(scratch) == "timeout timeout timeout");
    CHECK(lines_of(scratch, "builds").size() == 2);
}

TEST_CASE("the cutoff spares a set-up outside the timer, and a warm-up that fills a cache")
{
    const Scratch scratch;
    SECTION("a set-up")
    {
        write_timed_problem(scratch, R"({"shell": "true"})", R"("shell": "test {n} != 1 || sleep 2.2; echo t={n}")",
                            R"("deterministic": true, "baseline": {"n": 3})");
    }
    SECTION("a cache")
    {
        write_timed_problem(
            scratch, R"({"shell": "true"})",
            R"("shell": "cd {problem_dir}; test -f w{n} || sleep $((1 / {n})); touch w{n}; echo t={n}")",
            R"("warmup": 1, "cutoff": {"slack": 0.5}, "baseline": {"n": 3})");
    }
    shell(scratch, "lamarck tune p.json");
    CHECK(times(scratch) == "1 2 3");
}
