// By default, a configuration whose output differs from the baseline's does not win.
#include "tests/cli/inputs/shell.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck;
using namespace lamarck::testing;

namespace {

/// The last stage runs this script, which gets `n` and is quicker the smaller that is. The baseline is 3.
void write_compared(const Scratch& scratch, const std::string& script, const std::string& keys = "")
{
    scratch.script("run.sh", script + "\necho t=$1");
    write_timed_problem(scratch, R"({"shell": "true"})", R"("run": ["{problem_dir}/run.sh", "{n}"])",
                        R"("deterministic": true, "baseline": {"n": 3})" + keys);
}

} // namespace

TEST_CASE("what a run prints and writes is compared by default")
{
    const Scratch scratch;
    const std::string place = GENERATE("", ">&2", "> results.txt", "| gzip -n > results.gz");
    CAPTURE(place);
    write_compared(scratch, "echo mass $(($1 > 1 ? 100 : 99)) " + place + "; echo pid $$; echo n is $1 > log$1");
    const ProgramResult ended = succeed(scratch, "tune p.json");
    CHECK(times(scratch) == "wrong_output 2 3");
    CHECK(shell(scratch, "cat lamarck-work/*/failed-*/log*") == "n is 1");
    CHECK_THAT(ended.err, has("Compared with the baseline's: the standard output"));
    CHECK_THAT(ended.err, has("The output of 1 of 2 candidates differs"));
}

TEST_CASE("a file that holds metrics is compared apart from them")
{
    const Scratch scratch;
    const auto [content, source] = GENERATE(table<std::string, std::string>(
        {{R"({"runs": [{"time": %d}], "mass": [1, %d]})", R"("json": "r", "key": "runs.0.time")"},
         {R"(time,mass\n%d,%d\n)", R"("csv": "r", "column": "time")"},
         {R"(time;%d\nmass;%d\n)", R"("csv": "r", "column": 2, "row": "time")"}}));
    CAPTURE(content);
    scratch.script("run.sh", "printf '" + content + "' $(($1 * 7)) $(($1 > 1 ? 100 : 99)) > r");
    scratch.write("p.json", R"({"deterministic": true, "parameters": {"n": [1, 2, 3]}, "baseline": {"n": 3},
        "stages": [{"run": ["{problem_dir}/run.sh", "{n}"], "metrics": {"time": {)" +
                                source + "}}}]}");
    succeed(scratch, "tune p.json");
    CHECK(times(scratch) == "wrong_output 14 21");
}

TEST_CASE("a table of metrics may repeat a switch, and hold fewer samples after a quicker run")
{
    const Scratch scratch;
    scratch.script("run.sh", R"(printf 'simd,time\n%s,%d\n' $1 $2 > r; (echo at,watts; seq -f %g,50 $2) > power)");
    scratch.write("p.json", R"({"deterministic": true, "parameters": {"simd": [false, true], "n": [3, 7]},
        "baseline": {"simd": false, "n": 7}, "stages": [{"run": ["{problem_dir}/run.sh", "{simd}", "{n}"], "metrics": {
        "time": {"csv": "r", "column": "time"}, "watts": {"csv": "power", "column": "watts", "pick": "mean"}}}]})");
    CHECK(at(succeed(scratch, "tune p.json --json").json(), "statuses") == R"({"ok":4})");
}

TEST_CASE("a winner is marked as unchecked if the baseline fails")
{
    const Scratch scratch;
    write_compared(scratch, "test $1 != 3 || exit 1; echo mass $1");
    CHECK_THAT(succeed(scratch, "tune p.json").out, has("Caution:   results are not checked, since the baseline"));
}

TEST_CASE("a check of the user's own, or false, takes the comparison's place")
{
    const Scratch scratch;
    write_compared(scratch, "echo mass $(($1 * 7))", GENERATE(R"(, "output": false)", R"(, "check": "time > 0")"));
    succeed(scratch, "tune p.json");
    CHECK(times(scratch) == "1 2 3");
}

TEST_CASE("a coarse clock that repeats in the baseline is still a clock")
{
    const Scratch scratch;
    write_compared(scratch,
                   "a=$(date +%s%N); sleep $((1 / $1)).1; echo answer 7, phase $((($(date +%s%N) - a) / 1000000000))",
                   "");
    succeed(scratch, "tune p.json");
    CHECK(times(scratch) == "1 2 3");
}

TEST_CASE("both ends of a stream that is cut are compared")
{
    const Scratch scratch;
    const std::string filler = GENERATE("0", "a");
    write_compared(scratch, "head -c 5000000 /dev/zero | tr '\\0' '\\" + filler +
                                "' >&2; printf '\\nsum %d\\n' $(($1 > 1 ? 50 : 49)) >&2");
    succeed(scratch, "tune p.json");
    CHECK(times(scratch) == "wrong_output 2 3");
}

TEST_CASE("where nothing is left to compare, the result says so")
{
    const Scratch scratch;
    write_compared(scratch, "true");
    CHECK_THAT(succeed(scratch, "tune p.json").out, has("Caution:   results are not checked"));
    CHECK_THAT(at(succeed(scratch, "best --json").json(), "unchecked"), has("nothing is left to compare"));
}

TEST_CASE("an earlier stage that runs the program is compared too")
{
    const Scratch scratch;
    scratch.write("m.c", R"(int printf(const char*, ...); int main(void) { printf("sum %d", N > 1 ? 50 : 49); })");
    write_timed_problem(scratch,
                        R"j({"shell": "cc -DN={n} {problem_dir}/m.c -o app; echo $(({n} * 9))"}, {"run": ["./app"]})j",
                        R"("shell": "echo t={n}")", R"("deterministic": true, "baseline": {"n": 3})");
    succeed(scratch, "tune p.json");
    CHECK(times(scratch) == "wrong_output 2 3");
}

TEST_CASE("where nearly all differ the search stops, and what it offers to paste lets it go on")
{
    const Scratch scratch;
    scratch.script("run.sh",
                   "echo steps: $(($1 * 7)), sum 5; echo norm 1.0000$((10 + $1)); echo $1$1 | gzip > dump; echo t=$1");
    const std::string problem =
        R"j({"deterministic": true, "parameters": {"n": {"range": [1, 20]}}, "baseline": {"n": 20},
        "stages": [{"run": ["{problem_dir}/run.sh", "{n}"], "metrics": {"time": {"regex": "t=(.+)"}}}])j";
    scratch.write("p.json", problem + "}");
    const ProgramResult ended = run(scratch, "tune p.json --json");
    CHECK(ended.status == 1);
    CHECK(at(ended.json(), "ended") == "differing");
    CHECK(at(ended.json(), "trials") == "6");
    const std::size_t line = ended.err.find("\n  \"output\": ");
    REQUIRE(line != std::string::npos);
    CHECK_THAT(ended.err.substr(line), has(R"("absolute":1e-12)"));
    scratch.write("p.json", problem + "," + ended.err.substr(line, ended.err.find('\n', line + 1) - line) + "}");
    CHECK(at(succeed(scratch, "tune p.json --json").json(), "statuses") == R"({"ok":20})");
}

TEST_CASE("a crash in a pipe is a failure, but a reader that exits early is not")
{
    const Scratch scratch;
    scratch.script("app", "echo t=$1; test $1 != 1 || kill -SEGV $$");
    const std::string line =
        GENERATE("{problem_dir}/app {n} | tee log", "{problem_dir}/app {n} | cat > log; cat log",
                 "(cd . && {problem_dir}/app {n} | cat); true", "x=$({problem_dir}/app {n} | cat); echo $x",
                 "trap true EXIT; {problem_dir}/app {n} | cat", "yes | head -1 && (echo t={n}; test {n} != 1) | cat",
                 "x=$(grep none /dev/null | wc -l) && {problem_dir}/app {n} | cat");
    CAPTURE(line);
    write_timed_problem(scratch, R"({"shell": "true"})", R"("shell": ")" + line + "\"");
    succeed(scratch, "tune p.json");
    CHECK(times(scratch) == "run_failed 2 3");
}

TEST_CASE("what would be dropped is refused")
{
    const Scratch scratch;
    const auto refusal = [&](const std::string& command) { return shell(scratch, command + " 2>&1; test $? = 2"); };
    write_timed_problem(scratch, R"({"shell": "true"})", R"("run": ["cat", "<", "input"])");
    CHECK_THAT(refusal("set +e; lamarck tune p.json"), has(R"(has '<' in its "run" list)"));
    CHECK_THAT(refusal("set +e; lamarck check p.json"), has(R"(has '<' in its "run" list)"));

    write_timed_problem(scratch, R"({"shell": "true"})", R"("shell": "cat; echo t={n}")");
    CHECK_THAT(refusal("set +e; lamarck tune p.json < p.json"), has("reads its standard input"));
    CHECK_THAT(refusal("set +e; lamarck tune p.json --budget 1 --budget 2"), has("--budget is given twice"));

    write_timed_problem(scratch, R"({"shell": "true"})", R"("shell": "echo t={n}")");
    shell(scratch, "lamarck tune p.json --db unread.db < p.json");
    CHECK(times(scratch, "--db unread.db") == "1 2 3");
}

TEST_CASE("a check whose value is missing does not pass")
{
    const Scratch scratch;
    write_timed_problem(
        scratch, R"({"shell": "true"})", R"("shell": "echo t={n}")",
        R"("deterministic": true, "derived": {"limit": "9 if n > 1 else None"}, "check": "time < limit")");
    succeed(scratch, "tune p.json");
    CHECK(times(scratch) == "wrong_output 2 3");
}
