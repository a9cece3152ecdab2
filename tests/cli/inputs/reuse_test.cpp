#include "support/text.hpp"
#include "tests/cli/inputs/shell.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck;
using namespace lamarck::testing;

namespace {

constexpr const char* k_repeated = R"("baseline": {"n": 3})";
constexpr const char* k_program = R"(int printf(const char*, ...); int main(void) { printf("t=%d", N); })";

} // namespace

TEST_CASE("configurations share a measurement only if their runs read the same")
{
    const Scratch scratch;
    SECTION("a file that is no product")
    {
        write_timed_problem(scratch, R"({"shell": "echo 'cat cfg' > app; echo t={n} > cfg", "produces": "app"})",
                            R"("run": ["sh", "app"])");
        shell(scratch, "lamarck tune p.json");
        CHECK(times(scratch) == "1 2 3");
    }
    SECTION("a file that the first run has not read")
    {
        write_timed_problem(scratch, R"({"shell": "echo $(({n} / 3)) > app; echo t={n} > cfg", "produces": "app"})",
                            R"("shell": "test $(cat app) = 1 && echo t=3 || cat cfg")",
                            R"("deterministic": true, "baseline": {"n": 3})");
        shell(scratch, "lamarck tune p.json");
        CHECK(times(scratch) == "1 2 3");
    }
    SECTION("but notes that no run reads do not tell them apart")
    {
        write_timed_problem(scratch, R"({"shell": "echo t=5 > app; echo {n} > notes", "produces": "app"})",
                            R"("shell": "echo >> ../../../runs; cat app")");
        shell(scratch, "lamarck tune p.json");
        CHECK(times(scratch) == "5 5 5");
        CHECK(lines_of(scratch, "runs").size() == 1);
    }
}

TEST_CASE("every run starts from the files as the build left them")
{
    const Scratch scratch;
    const std::string run =
        GENERATE("test ! -e restart; mkdir -p restart/a; chmod 500 restart; cat data/in",
                 "cat data/in; echo t=9 > data/in", "cat data/in; rm -r data", "mv data/in used; cat used",
                 "cat link; ln -sf none link", "test -x data; cat data/in; chmod 0 data");
    CAPTURE(run);
    write_timed_problem(scratch, R"({"shell": "mkdir data; echo t={n} > data/in; ln -s data/in link"})",
                        R"("shell": "set -e; )" + run + "\"", k_repeated);
    const std::string json = shell(scratch, "lamarck tune p.json --json");
    CHECK(times(scratch) == "1 2 3");
    CHECK(std::stod(at(support::parse_json(json, "tune"), "speedup")) == Approx(3));
}

TEST_CASE("a checkpoint outside the folder does not reach the next run")
{
    const Scratch scratch;
    const std::string run =
        GENERATE("test -f done && echo t=0.1 || {{ echo t={n}; touch done; }}",
                 "cat state || echo t={n}; echo t=0.1 > state", "cat state{n} || echo t={n}; echo t=0.1 > state{n}",
                 "cat $(ls step* | tail -1) /dev/null | grep t || echo t={n}; "
                 "echo t=0.1 | tee step1 > step2",
                 "test ! -e result || exit 1; echo t={n} | tee result");
    CAPTURE(run);
    write_timed_problem(scratch, R"({"shell": "true"})", R"("shell": "cd {problem_dir}/state; )" + run + "\"",
                        k_repeated);
    const std::string json = shell(scratch, "mkdir state; lamarck tune p.json --jobs 2 --json 2> log");
    CHECK(times(scratch) == "1 2 3");
    CHECK(std::stod(at(support::parse_json(json, "tune"), "speedup")) == Approx(3));
    CHECK(shell(scratch, "ls state").empty());
    CHECK_THAT(scratch.read("log"), has("it is removed after each"));
}

TEST_CASE("outputs, the user's own files and what a warm-up prepares stay outside the folder")
{
    const Scratch scratch;
    const auto left_by = [&](const std::string& run, const std::string& keys) {
        write_timed_problem(scratch, R"({"shell": "true"})", R"("shell": "echo t={n} | tee out; )" + run + "\"", keys);
        return shell(scratch, "mkdir -p state; lamarck tune p.json >&2; ls state | xargs");
    };
    SECTION("an output")
    {
        CHECK(left_by("cp out {problem_dir}/state/{n}", k_repeated) == "1 2 3");
    }
    SECTION("a table that grows")
    {
        CHECK(left_by("cd {problem_dir}/state; grep -qs n all || echo n > all; echo {n} >> all", k_repeated) == "all");
    }
    SECTION("a numbered series")
    {
        CHECK_THAT(
            left_by("cd {problem_dir}/state; i=1; while test -e r$i; do i=$((i + 1)); done; echo > r$i", k_repeated),
            has("r1 r10 r11"));
    }
    SECTION("a file that was there before")
    {
        scratch.write("state/count", "0");
        CHECK(left_by("cd {problem_dir}/state; read c < count; echo $((c + 1)) > count", k_repeated) == "count");
        CHECK(std::stoi(scratch.read("state/count")) > 3);
    }
    SECTION("a cache")
    {
        CHECK(left_by("cd {problem_dir}/state; test -f wisdom || echo > wisdom", R"("warmup": 1)") == "wisdom");
    }
}

TEST_CASE("runs side by side may not share a checkpoint")
{
    const Scratch scratch;
    write_timed_problem(scratch, R"({"shell": "true"})",
                        R"("exclusive": false, "shell": "echo t={n}; cd {problem_dir}; test -f s{n} || echo > s{n}")");
    const ProgramResult ended = run(scratch, "tune p.json --jobs 2");
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has("Let it use {work_dir}/s"));
}

TEST_CASE("data that runs only read is not copied between them")
{
    const Scratch scratch;
    write_timed_problem(scratch, R"({"shell": "echo >> ../../../builds; truncate -s 1M data"})",
                        R"("shell": "ls -i data >> ../../../inodes; ls .. >> ../../../beside; echo > out; echo t={n}")",
                        R"("warmup": 1, "repetitions": 3)");
    shell(scratch, "lamarck tune p.json --budget 1");
    CHECK(shell(scratch, "cat builds | wc -l; wc -l < inodes; sort -u inodes | wc -l; sort -u beside | wc -l") ==
          "1\n4\n1\n1");
}

TEST_CASE("large data is identified by the stage that made it")
{
    const Scratch scratch;
    write_timed_problem(scratch, R"({"shell": "cp {problem_dir}/k data; truncate -s 100M data"},
        {"shell": "echo >> ../../../builds; head -1 data > app", "produces": "app"})",
                        R"j("shell": "echo t=$(($(cat app) * {n}))")j");
    shell(scratch, "echo 1 > k; lamarck tune p.json; echo 7 > k; lamarck tune p.json");
    CHECK(times(scratch) == "7 14 21");
    CHECK(lines_of(scratch, "builds").size() == 2);
}

TEST_CASE("a metric's file that is left from earlier does not count, but one that the build has measured does")
{
    const Scratch scratch;
    scratch.write("project/r.json", R"({"time": 0.5})");
    const std::string baseline = GENERATE("1", "3");
    scratch.write("p.json", R"({"parameters": {"n": [1, 2, 3]}, "baseline": {"n": )" + baseline + R"(}, "stages": [
        {"shell": "cp {problem_dir}/project/* .; echo {n} > size"},
        {"shell": "test {n} = 1 || echo '{{\"time\": {n}}}' > r.json",
         "metrics": {"time": {"json": "r.json"}, "size": {"regex": ".+", "file": "size"}}}]})");
    shell(scratch, "lamarck tune p.json");
    CHECK(times(scratch) == "run_failed 2 3");
}

TEST_CASE("a build that holds its own path is made once, and works wherever it comes back")
{
    const Scratch scratch;
    scratch.write("k.c", "int k(void) { return N; }");
    scratch.write("m.c", R"(int printf(const char*, ...), k(void); int main(void) { printf("t=%d", k()); })");
    scratch.script("build", R"(echo >> ../../../builds; mkdir lib; cc -shared -fPIC -DN=$1 $2/k.c -o lib/libk.so
        cc $2/m.c -Llib -lk -Wl,-rpath,$PWD/lib -o lib/real; ln -s $PWD/lib/real link; echo "exec $PWD/link" > app)");
    write_timed_problem(scratch, R"({"run": ["{problem_dir}/build", "{n}", "{problem_dir}"], "produces": "app"})",
                        R"("run": ["sh", "app"])", k_repeated);
    shell(scratch, "lamarck tune p.json; lamarck tune p.json --db second.db");
    CHECK(times(scratch, "--db second.db") == "1 2 3");
    CHECK(lines_of(scratch, "builds").size() == 3);
}

TEST_CASE("a cached build removes what the stage removed, and ignores files that it did not read")
{
    const Scratch scratch;
    write_timed_problem(scratch, R"({"shell": "echo t={n} > settings; touch old", "produces": "settings"},
        {"shell": "echo >> ../../../builds; rm old; echo 'cat settings' > app", "produces": "app"})",
                        R"("shell": "test ! -e old && sh app")");
    shell(scratch, "lamarck tune p.json");
    CHECK(times(scratch) == "1 2 3");
    CHECK(lines_of(scratch, "builds").size() == 1);
}

TEST_CASE("a build that writes its product outside is made for each evaluation, and not side by side")
{
    const Scratch scratch;
    write_timed_problem(
        scratch, R"({"shell": "echo t={n} > {problem_dir}/lib; echo cat {problem_dir}/lib > app", "produces": "app"})",
        R"("run": ["sh", "app"])", k_repeated);
    CHECK(std::stod(at(succeed(scratch, "tune p.json --json").json(), "speedup")) == Approx(3));
    CHECK(times(scratch) == "1 2 3");
    const ProgramResult refused = run(scratch, "tune p.json --jobs 2 --db second.db");
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, has("side by side"));
}

TEST_CASE("make in the problem's folder is refused, with a line that works")
{
    const Scratch scratch;
    scratch.write("m.c", k_program);
    scratch.write("Makefile", "app: m.o\n\tcc m.o -o app\n");
    const std::string command = R"("shell": "make -C {problem_dir} CFLAGS=-DN={n} && cp {problem_dir}/app .")";
    write_timed_problem(scratch, "{" + command + R"(, "produces": "app"})", R"("run": ["./app"])");
    shell(scratch, GENERATE("true", "make CFLAGS=-DN=9"));
    const ProgramResult refused = run(scratch, "tune p.json");
    REQUIRE(refused.status == 2);
    const std::string line(support::trim(support::split_lines(support::trim(refused.err)).back()));
    scratch.write("p.json", support::replace_all(scratch.read("p.json"), command, line));
    shell(scratch, "lamarck tune p.json --jobs 2");
    CHECK(times(scratch) == "1 2 3");
}

TEST_CASE("make in the problem's folder is refused in any stage, unless the configuration does not reach it")
{
    const Scratch scratch;
    scratch.write("m.c", k_program);
    scratch.write("lib/g.c", "int g;");
    scratch.write("Makefile", "app: m.o\n\tcc m.o -o app\n");
    SECTION("the measured stage builds")
    {
        write_timed_problem(scratch, "", R"("shell": "make -C {problem_dir} CFLAGS=-DN={n} && {problem_dir}/app")");
        CHECK(run(scratch, "tune p.json").status == 2);
    }
    SECTION("a library is the same for all")
    {
        write_timed_problem(
            scratch,
            R"({"shell": "make -C {problem_dir}/lib g.o && cc -DN={n} {problem_dir}/m.c {problem_dir}/lib/g.o -o app", "produces": "app"})",
            R"("run": ["./app"])");
        shell(scratch, "lamarck tune p.json; lamarck tune p.json --db second.db --cache-size 0");
        CHECK(times(scratch, "--db second.db") == "1 2 3");
    }
}

TEST_CASE("files are written in the place of links, never through them")
{
    const Scratch scratch;
    const std::string link =
        GENERATE("ln -s {problem_dir}/case .", "cp -rl {problem_dir}/case .", "cp -rs {problem_dir}/case .");
    scratch.write("case/deck", "mine");
    scratch.write("case/mesh", "");
    scratch.write("log", "mine too");
    write_timed_problem(scratch, R"({"shell": "ln -s {problem_dir}/log stage2.stdout; )" + link + "\"}",
                        R"("files": {"case/deck": "t={n}"}, "run": ["cat", "case/mesh", "case/deck"])", k_repeated);
    shell(scratch, "lamarck tune p.json");
    CHECK(times(scratch) == "1 2 3");
    CHECK(scratch.read("case/deck") + scratch.read("log") == "minemine too");
}

TEST_CASE("write-protected work folders are removed")
{
    const Scratch scratch;
    write_timed_problem(
        scratch, R"({"shell": "mkdir -p a/b; echo t={n} > a/b/c; chmod -R a-w ."})",
        R"("shell": "set -e; test ! -e a/restart; chmod u+w a; touch a/restart; chmod u-w a; cat a/b/c")", k_repeated);
    // Root may remove anything.
    CHECK(shell(scratch, R"sh(as=; test $(id -u) != 0 || as='setpriv --bounding-set -dac_override,-dac_read_search'
        $as "$PROGRAM" tune p.json > /dev/null; ls lamarck-work/p.1 | wc -l; chmod -R u+w .)sh") == "1");
    CHECK(times(scratch) == "1 2 3");
}
