#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck;
using namespace lamarck::testing;
namespace fs = std::filesystem;

namespace {

/// Tunes src/p.json, which extends src/base.conf, fills src/run.in and reads src/value.sh.
void tune_problem_with_files(const Scratch& scratch)
{
    scratch.write("src/value.sh", "echo time: $1\n");
    scratch.write("src/run.in", "sh {problem_dir}/value.sh {n}\n");
    scratch.write("src/base.conf", R"({"baseline": {"n": 3}, "deterministic": true})");
    scratch.write("src/p.json", R"json({"extends": "base.conf", "parameters": {"n": {"range": [1, 12]}}, "stages": [
        {"run": ["sh", "run.sh"], "files": {"run.sh": {"template": "run.in"}}, "inputs": ["*.sh", "*.html", "*.log"],
         "metrics": {"time": {"regex": "time: (\\S+)"}}}]})json");
    scratch.write("src/old.html", "old");
    scratch.write("src/old.log", "old");
    succeed(scratch, "tune src/p.json --seed 1");
}

void check_refused(const Scratch& scratch, const std::string& command, const std::string& file)
{
    INFO(command << " " << file);
    const bool existed = fs::exists(scratch / file);
    const std::string before = existed ? scratch.read(file) : "";
    const ProgramResult ended = run(scratch, command + " " + file);
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has(file + " would "));
    CHECK(fs::exists(scratch / file) == existed);
    CHECK((!existed || scratch.read(file) == before));
}

} // namespace

TEST_CASE("no command's output replaces a problem's files or a database", "[files]")
{
    const Scratch scratch;
    tune_problem_with_files(scratch);
    fs::copy_file(scratch / "lamarck.db", scratch / "night.sqlite");
    fs::create_symlink("src/value.sh", scratch / "soft.sh");
    fs::create_hard_link(scratch / "src/run.in", scratch / "hard.h");
    scratch.write("far/broken.json", R"({"parameters": {"n": [1, 2],)");
    for (const std::string command :
         {"export --output", "report --output", "analyze --output", "anomalies --html", "predict --save",
          "roofline --output", "resume --detach --log", "tune src/p.json --detach --log"}) {
        for (const std::string file : {"src/p.json", "src/base.conf", "src/run.in", "soft.sh", "hard.h", "night.sqlite",
                                       "night.sqlite-wal", "lamarck.db-lock", "far/broken.json"}) {
            check_refused(scratch, command, file);
        }
    }
    for (const std::string command : {"knowledge export --output", "knowledge generate src/p.json --output"}) {
        check_refused(scratch, command, "soft.sh");
        check_refused(scratch, command, "far/broken.json");
    }
    check_refused(scratch, "init --force", "night.sqlite");
    check_refused(scratch, "init --force", "src/value.sh");
    scratch.write("rows.csv", "x,time\n1,2\n2,3\n");
    check_refused(scratch, "import rows.csv --force --output", "night.sqlite");
    check_refused(scratch, "import rows.csv --force --output", "rows.csv");
}

TEST_CASE("the files of a problem that was never tuned are protected", "[files]")
{
    const Scratch scratch;
    tune_problem_with_files(scratch);
    scratch.write("new/t.json", R"({"parameters": {"x": [1, 2]}, "table": "t.csv"})");
    scratch.write("new/t.csv", "x,time\n1,2\n2,3\n");
    scratch.write("new/s.json", R"({"parameters": {"x": [1, 2]}, "stages": [{"shell": "sh {problem_dir}/s.sh {x}"}]})");
    scratch.write("new/s.sh", "true\n");
    check_refused(scratch, "export --output", "new/t.csv");
    check_refused(scratch, "tune new/s.json --db new.db --detach --log", "new/s.sh");
    check_refused(scratch, "tune new/s.json --db new.db --detach --log", "new.db");
}

TEST_CASE("an earlier output is replaced", "[files]")
{
    const Scratch scratch;
    tune_problem_with_files(scratch);
    scratch.write("best.json", R"({"stages": 3, "table": "hash"})");
    for (const std::string command :
         {"export --output all.json", "export --output all.csv", "export --output all.T4.json.gz",
          "export --output all.T4.json", "export --format config --output best.json", "export --output tuned.h",
          "report", "report --output src/report.html", "analyze --output p.relevance", "init --force new.json"}) {
        INFO(command);
        CHECK(run(scratch, command).status == 0);
        CHECK(run(scratch, command).status == 0);
    }
    CHECK(at(support::parse_json(scratch.read("best.json"), "best.json"), "n") == "1");
}

TEST_CASE("a name that the user did not give replaces none of their files", "[files]")
{
    const Scratch scratch;
    tune_problem_with_files(scratch);
    for (const auto& [command, file] :
         std::vector<std::pair<std::string, std::string>>{{"report", "report.html"},
                                                          {"submit src/p.json", "lamarck.db.sbatch"},
                                                          {"tune src/p.json --db a", "a-lock"},
                                                          {"tune src/p.json --db b", "b-journal"}}) {
        scratch.write(file, "mine\n");
        const ProgramResult ended = run(scratch, command);
        CHECK(ended.status == 2);
        CHECK_THAT(ended.err, has(file) && has("away"));
        CHECK(scratch.read(file) == "mine\n");
    }
    succeed(scratch, "report --output report.html");
}

TEST_CASE("the demo replaces only what it wrote", "[files]")
{
    const Scratch scratch;
    scratch.write("d/poisson/2d-const.json", R"json({"name": "poisson-2d-const", "parameters": {"n": [1, 2]},
        "deterministic": true, "stages": [{"shell": "echo {n}", "metrics": {"time": {"regex": "(.)"}}}]})json");
    scratch.write("d/report.html", "mine");
    succeed(scratch, "demo d");
    succeed(scratch, "demo d");
    CHECK(scratch.read("d/report.html") == "mine");
    CHECK_THAT(scratch.read("d/report-2.html"), has("poisson-2d-const"));
    CHECK(!fs::exists(scratch / "d/report-3.html"));
    CHECK(!fs::exists(scratch / "d/tuned-2.knowledge"));

    const std::string edited = scratch.read("d/tuned.knowledge") + "mine = 1\n";
    scratch.write("d/tuned.knowledge", edited);
    CHECK_THAT(succeed(scratch, "demo d").err, has("report-2.html and tuned-2.knowledge"));
    CHECK(scratch.read("d/tuned.knowledge") == edited);
}
