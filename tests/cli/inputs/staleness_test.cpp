#include "tests/cli/inputs/shell.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck;
using namespace lamarck::testing;

namespace {

constexpr const char* k_cat_app = R"("run": ["cat", "app"])";

std::string building(const std::string& line)
{
    return R"({"name": "build", "shell": "echo >> ../../../builds; )" + line + R"(", "produces": "app"})";
}

std::string best(const Scratch& scratch, const std::string& key, const std::string& before = "")
{
    return at(support::parse_json(shell(scratch, before + "\nlamarck best --json"), "best"), key);
}

struct Edit {
    std::string setup; ///< After which the factor is 1.
    std::string build;
    std::string run;
    std::string edit; ///< After which it is 7.
    std::string change;
};

} // namespace

TEST_CASE("a file that only a rare configuration reads counts too")
{
    const Scratch scratch;
    const std::string file = GENERATE("project/tables/rare", "data/rare");
    scratch.write("data/usual", "t=1");
    scratch.write(file, "t=9");
    scratch.write("project/notes", "");
    scratch.write("project/p.json", R"j({"parameters": {"n": {"range": [1, 12]}}, "baseline": {"n": 1}, "warmup": 0,
        "repetitions": 1, "confirm": {"finalists": 1}, "stages": [{"metrics": {"time": {"regex": "t=(.+)"}}, "shell":
        "cd {problem_dir}/..; test {n} = 7 && cat )j" +
                                        file + R"( || cat data/usual"}]})");
    shell(scratch, "lamarck tune project/p.json --seed 1");
    CHECK(best(scratch, "current", "echo more > project/notes") == "true");
    CHECK(best(scratch, "current", "echo t=0.5 > " + file) == "false");
}

TEST_CASE("whatever a stage uses is named when it changes, and measured anew")
{
    const Edit edit = GENERATE(values<Edit>({
        {R"(echo '#define K 1' > k.h; printf '#include "k.h"\nint printf(const char*, ...);
            int main(void) { printf("t=%%d", K * N); }' > m.c)",
         building("cd {problem_dir}; cc -DN={n} m.c -o {work_dir}/app"), R"("run": ["./app"])",
         "echo '#define K 7' > k.h", "k.h has changed"},
        {"echo 1 > default",
         building("cd {problem_dir}; echo t=$(($(cat local || cat default) * {n})) > {work_dir}/app"), k_cat_app,
         "echo 7 > local", "local is new"},
        {"mkdir parts; echo 1 > parts/a.k; touch parts/notes",
         building("echo t=$(($(cat {problem_dir}/parts/*.k | tail -1) * {n})) > app"), k_cat_app, "echo 7 > parts/b.k",
         "parts/b.k is new"},
        {"mkdir v1 v7; echo 1 > v1/k; echo 7 > v7/k; ln -s v1 now",
         building("echo t=$(($(cat {problem_dir}/now/k) * {n})) > app"), k_cat_app, "ln -sfn v7 now",
         "now has changed"},
        {"echo 1 > k", building("ln -s {problem_dir}/k link; echo t=$(($(cat link) * {n})) > app; rm link"), k_cat_app,
         "echo 7 > k", "k has changed"},
        {"echo 1 > k", building("touch {problem_dir}/k; echo t=$(($(cat {problem_dir}/k) * {n})) > app"), k_cat_app,
         "echo 7 > k", "k has changed"},
        {"mkdir v1 v7; echo 1 > v1/k; echo 7 > v7/k; ln -s v1 now",
         building("cd {problem_dir}/now; echo t=$(($(cat k) * {n})) > {work_dir}/app"), k_cat_app, "ln -sfn v7 now",
         "now has changed"},
        {"mkdir v1 v7; echo 1 > v1/k; echo 7 > v7/k; ln -s v1 now",
         building("echo t=$(($(cat $(realpath {problem_dir}/now)/k) * {n})) > app"), k_cat_app, "ln -sfn v7 now",
         "now has changed"},
        {"mkdir src; echo 1 > src/a.k; touch src/notes",
         building("echo t=$(($(find {problem_dir}/src -name '*.k' | xargs cat | sort | tail -1) * {n})) > app"),
         k_cat_app, "mkdir src/more; echo 7 > src/more/b.k", "src/more is new"},
        {"true",
         R"({"shell": "cd {problem_dir}; test -d src || {{ mkdir src; echo 1 > src/k; }}"}, )" +
             building("echo t=$(($(cat {problem_dir}/src/k) * {n})) > app"),
         k_cat_app, "echo 7 > src/k", "src/k has changed"},
        {"echo 1 > k; touch -d 2020-01-01 k", "", R"j("shell": "echo t=$(($(cat <> {problem_dir}/k) * {n}))")j",
         "echo 7 > k; touch -d 2020-01-01 k", "k has changed"},
    }));
    CAPTURE(edit.build, edit.run);
    const Scratch scratch;
    write_timed_problem(scratch, edit.build, edit.run);
    shell(scratch, edit.setup + "\nlamarck tune p.json");
    CHECK(times(scratch) == "1 2 3");
    CHECK(best(scratch, "current") == "true");

    CHECK(best(scratch, "changes", edit.edit) == "[\"" + edit.change + "\"]");
    CHECK_THAT(shell(scratch, "lamarck status"), has(edit.change));
    CHECK_THAT(shell(scratch, "lamarck export 2>&1"), has(edit.change));
    CHECK_THAT(shell(scratch, "lamarck report --output -"), has(edit.change));
    CHECK_THAT(shell(scratch, "lamarck resume --budget 9 2>&1 || true"), has("cannot go on"));
    shell(scratch, "lamarck tune p.json");
    CHECK(times(scratch) == "7 14 21");
    CHECK_THAT(shell(scratch, "lamarck best 2>&1"), has("revision 2 began because " + edit.change));
}

TEST_CASE("a file that only one configuration's run reads is an input, also where timed runs are not traced")
{
    const Scratch scratch;
    write_timed_problem(
        scratch, "",
        R"j("shell": "grep -q 'TracerPid:.0' /proc/$$/status && cat {problem_dir}/t{n} || echo t=$(head -1 {problem_dir}/t{n} | wc -c)00")j",
        R"("baseline": {"n": 3})");
    shell(scratch, "for n in 1 2 3; do echo t=$((n + 3)) > t$n; done; lamarck tune p.json");
    CHECK(times(scratch) == "4 5 6");
    CHECK(best(scratch, "changes", "echo t=1 > t2") == R"(["t2 has changed"])");
}

TEST_CASE("a variable counts unless it only describes the login or the job")
{
    const Scratch scratch;
    write_timed_problem(scratch, building("v=SI; eval k=\\\\$${{v}}ZE; echo t=$((k * {n})) > app"), k_cat_app);
    shell(scratch,
          "SIZE=1 SSH_TTY=/dev/pts/1 SLURM_JOB_ID=4711 SITE_SCRATCH=/scratch/4711 lamarck tune p.json --no-slurm");
    const std::string next_job =
        "export SIZE=1 SSH_TTY=/dev/pts/2 SLURM_JOB_ID=4712 SITE_SCRATCH=/scratch/4712 TMUX=1;";
    CHECK(best(scratch, "current", next_job) == "true");
    shell(scratch, next_job + "lamarck tune p.json --no-slurm --db second.db");
    CHECK(lines_of(scratch, "builds").size() == 3);

    CHECK(best(scratch, "changes", "export SIZE=7") == R"(["the variable SIZE has changed"])");
    CHECK(best(scratch, "changes", "export SIZE=1 OTHER=1") == R"(["the variable OTHER is new"])");
    CHECK(best(scratch, "current", "export SIZE=1 OTHER=1 LAMARCK_IGNORE_VARIABLES='A OTH*'") == "true");
    shell(scratch, "SIZE=7 lamarck tune p.json");
    CHECK(times(scratch) == "7 14 21");
}

TEST_CASE("what no stage has used may change, and a project may move")
{
    const Scratch scratch;
    scratch.write("Makefile", "all: k.in\n\techo t=$$(($$(cat k.in) * $(N))) > $(OUT)/app; echo made > make.log\n");
    write_timed_problem(scratch, building("make -C {problem_dir} N={n} OUT={work_dir}"), k_cat_app);
    shell(scratch,
          "echo 1 > k.in; lamarck tune p.json 2>&1 | tee night.in; lamarck report; lamarck export --output all.csv;"
          "echo > notes.txt; echo > make.log; touch k.in; mkdir plots");
    CHECK(best(scratch, "changes") == "[]");
    shell(scratch, "lamarck tune p.json --db second.db");
    CHECK(lines_of(scratch, "builds").size() == 3);

    const Scratch elsewhere;
    CHECK(best(elsewhere, "changes", "cp -R " + scratch.path().string() + "/. .") == "[]");
    CHECK(best(elsewhere, "changes", "echo 7 > k.in") == R"(["k.in has changed"])");
    CHECK(best(scratch, "changes") == "[]");
}

TEST_CASE("an edit while a build runs ends the search, and that build is not kept")
{
    const Scratch scratch;
    // A tool's cache is no input, so the build can wait for a file there.
    write_timed_problem(scratch,
                        building("cd {problem_dir}; echo t=$(($(cat k) * {n})) > {work_dir}/app; touch .ccache/began; "
                                 "until test -e .ccache/edited; do sleep 0.01; done"),
                        k_cat_app);
    const std::string said =
        shell(scratch, "mkdir .ccache; echo 1 > k; lamarck tune p.json 2>&1 &\n"
                       "until test -e .ccache/began; do sleep 0.01; done; echo 7 > k; touch .ccache/edited; wait");
    CHECK_THAT(said, has("During the search, k has changed"));
    shell(scratch, "lamarck tune p.json");
    CHECK(times(scratch) == "7 14 21");
}

TEST_CASE("what the problem file now forbids is not offered")
{
    const Scratch scratch;
    const std::string edit = GENERATE(
        R"(s/"deterministic"/"constraints": "n > 1", &/)", R"(s/\[1, 2/[2/)",
        R"(s/"deterministic"/"constraints": "n > d", "fixed": {"k": 1}, "derived": {"d": "e", "e": "k"}, &/)",
        R"(s/"deterministic"/"constraints": ["m > 0", "n != 1"], &/; s/"n": \[/"m": [1], &/; s/echo/echo {m};&/)");
    write_timed_problem(scratch, "", R"("shell": "echo t={n}")");
    scratch.write("edit.sed", edit);
    shell(scratch, "lamarck tune p.json; sed -i -f edit.sed p.json");
    CHECK(best(scratch, "config.n") == "2");
    CHECK_THAT(shell(scratch, "lamarck best"), has("the problem file now forbids it"));
    CHECK(at(support::parse_json(shell(scratch, "lamarck export --format config"), "export"), "n") == "2");
    CHECK(at(support::parse_json(shell(scratch, "lamarck status --json"), "status"), "searches.0.best") == "2.0");
    CHECK(times(scratch) == "1 2 3");
}

TEST_CASE("a secret in a path is not stored")
{
    const Scratch scratch;
    write_timed_problem(scratch, "",
                        R"("shell": "test -e /licences/$API_TOKEN; cat {problem_dir}/$API_TOKEN; echo t={n}")");
    shell(
        scratch,
        "export API_TOKEN=made-up-4711-token; touch $API_TOKEN; lamarck tune p.json; ! grep -qa $API_TOKEN lamarck.db");
    CHECK(times(scratch) == "1 2 3");
}

TEST_CASE("of the tree that flags copies, only what is used counts")
{
    const Scratch scratch;
    scratch.write("app/m.c", R"(int printf(const char*, ...); int main(void) { printf("t=1\n"); })");
    shell(scratch, "cd app; lamarck flags --build 'cc {flags} *.c -o app' --run ./app --time-regex 't=(.)' --budget 2 "
                   "--db ../lamarck.db --work-dir ../work 2>&1 | while read line; do echo $line >> night.txt; done");
    CHECK_THAT(scratch.read("app/night.txt"), has("the budget is spent"));
    CHECK(best(scratch, "changes", "echo > app/notes.txt; cc app/m.c -o app/app") == "[]");
    CHECK_THAT(best(scratch, "changes", "echo > app/n.c"), has("app/n.c is new"));
    CHECK_THAT(best(scratch, "changes", "rm app/n.c; echo >> app/m.c"), has("app/m.c has changed"));
}

TEST_CASE("what other programs keep in a temporary folder that a run shares with them is no input")
{
    const Scratch scratch;
    const Scratch sessions;
    sessions.write("other/contact", "");
    write_timed_problem(scratch, R"({"shell": "true"})",
                        R"("shell": "cd )" + sessions.path().string() +
                            R"(; mkdir own; ls -l . * >/dev/null; rmdir own; echo t={n}")");
    shell(scratch, "lamarck tune p.json; rm -r " + (sessions / "other").string());
    CHECK(best(scratch, "current") == "true");
}
