#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck;
using testing::at;
using testing::has;
using testing::run;
using testing::Scratch;
using testing::succeed;

namespace {

/// The smoother triples the time, unrolling doubles it, and a tile of 64 fails. Nothing else counts.
void write_solver_table(const Scratch& scratch, const std::string& rest)
{
    scratch.write("p.json", R"({"name": "solver", "parameters": {"smoother": ["Jac", "RBGS"], "unroll": [false, true],
        "tile": [8, 16, 32, 64], "idle": [1, 2, 3, 4], "z": [1, 2]}, "constraints": ["z == 1"])" +
                                rest + "}");
    std::string table = "smoother,unroll,tile,idle,z,status,time\n";
    for (unsigned row = 0; row < 64; ++row) {
        const unsigned tile = 8U << (row / 4 % 4);
        table += std::string(row % 2 == 0 ? "Jac," : "RBGS,") + (row / 2 % 2 == 0 ? "false," : "true,") +
                 std::to_string(tile) + "," + std::to_string(1 + row / 16) + ",1," +
                 (tile == 64 ? "timeout," : "ok," + std::to_string((row % 2 == 0 ? 3 : 1) * (1 + row / 2 % 2))) + "\n";
    }
    scratch.write("t.csv", table);
}

} // namespace

TEST_CASE("analyze shows what mattered, as text, JSON and a relevance file", "[analyze]")
{
    const Scratch scratch;
    write_solver_table(scratch, "");
    succeed(scratch, "import t.csv --problem p.json");
    const std::string text = succeed(scratch, "analyze --output a.relevance").out;
    CHECK_THAT(text, has("48 of 64 trials worked") && has("smoother=RBGS") && has("+200 %") && has("weaker method") &&
                         has("Do not matter") && has("tile=64") && has("16 of 16"));

    const std::string file = succeed(scratch, "analyze --db lamarck.db --format relevance").out;
    CHECK(file.starts_with("#relevance\n9: smoother: \"RBGS\"\n9: z: 1\n"));
    CHECK_THAT(file, has("unroll: false\n3: "));
    CHECK(scratch.read("a.relevance") == file);
    CHECK(succeed(scratch, "analyze a.relevance --format relevance").out == file);
    CHECK(at(succeed(scratch, "analyze a.relevance --json").json(), "relevance.0.value") == "RBGS");
    CHECK_THAT(succeed(scratch, "analyze a.relevance").out, has("smoother"));
    CHECK_THAT(succeed(scratch, "analyze --format relevance --published --classes 2").out, has("6: smoother"));

    const testing::ProgramResult first = succeed(scratch, "analyze --json");
    CHECK(first.out == succeed(scratch, "analyze --format json").out);
    CHECK(at(first.json(), "parameters.1.name") == "unroll");
    CHECK(at(first.json(), "parameters.2.influence") == "inert");
    CHECK(at(first.json(), "threshold") == R"({"value":2.0,"trials":24})");
    CHECK(at(first.json(), "failures.0.status") == "timeout");

    const testing::ProgramResult unrunnable = run(scratch, "analyze --verify");
    CHECK(unrunnable.status == 2);
    CHECK_THAT(unrunnable.err, has("nothing to run"));
}

TEST_CASE("analyze verifies on a replayed table", "[analyze]")
{
    const Scratch scratch;
    write_solver_table(scratch, R"(, "table": "t.csv")");
    succeed(scratch, "tune p.json --budget 64 --seed 1 --strategy random");
    const support::Json json = succeed(scratch, "analyze --verify --top 1 --json").json();
    CHECK(at(json, "verification.tests.0.replacement") == "Jac");
    CHECK(at(json, "verification.tests.0.result") == "confirmed");
    CHECK(std::stod(at(json, "verification.tests.0.effect.estimate")) == Approx(2));
}

TEST_CASE("verification avoids a replacement that is known to fail beside the best values", "[analyze]")
{
    const Scratch scratch;
    scratch.write("p.json", R"({"parameters": {"s": ["a", "b", "c"], "u": [1, 2, 3, 4], "idle": {"range": [1, 6]}},
                                "table": "t.csv"})");
    std::string table = "s,u,idle,status,time\n";
    for (int row = 0; row < 72; ++row) {
        const int s = row % 3;
        const int u = 1 + row / 3 % 4;
        table += std::string(1, "abc"[s]) + "," + std::to_string(u) + "," + std::to_string(1 + row / 12) +
                 (s == 1 && u == 1 ? ",run_failed," : ",ok," + std::to_string((1 + s) * (9 + u))) + "\n";
    }
    scratch.write("t.csv", table);
    succeed(scratch, "import t.csv --problem p.json");
    const support::Json json = succeed(scratch, "analyze --verify --top 1 --json").json();
    CHECK(at(json, "verification.tests.0.replacement") == "c");
    CHECK(at(json, "verification.tests.0.result") == "confirmed");
}

TEST_CASE("verification runs one change at a time, and reports what the runs say", "[analyze]")
{
    const Scratch scratch;
    write_solver_table(scratch, R"x(, "deterministic": true, "stages": [{"name": "run", "metrics": {"time":
        {"regex": "t (\\S+)"}}, "run": ["{problem_dir}/solve.sh", "{smoother}", "{unroll}", "{problem_dir}/runs"]}])x");
    // Unlike in the table, unrolling helps here, and the other smoother crashes.
    scratch.script("solve.sh", "echo $1 $2 >> $3; [ $1 = RBGS ] || exit 3; $2 && echo t 1 || echo t 4");
    succeed(scratch, "import t.csv --problem p.json");
    const std::string text = succeed(scratch, "analyze --verify").out;
    CHECK_THAT(text, has("needed: run_failed") && has("-75 %") && has("refuted"));
    CHECK(testing::lines_of(scratch, "runs") == testing::Words{"RBGS false", "Jac false", "RBGS true"});
    CHECK(testing::exported(scratch).size() == 64);
}

TEST_CASE("analyze says what is missing, and refuses what makes no sense", "[analyze]")
{
    const Scratch scratch;
    write_solver_table(scratch, R"(, "table": "t.csv")");
    succeed(scratch, "tune p.json --budget 5 --seed 1");
    const testing::ProgramResult text = run(scratch, "analyze --verify");
    CHECK(text.status == 1);
    CHECK_THAT(text.out, has("Too little data") && has("needs at least 8"));
    CHECK(at(run(scratch, "analyze --json").json(), "relevance") == "[]");
    const testing::ProgramResult file = run(scratch, "analyze --format relevance");
    CHECK(file.status == 1);
    CHECK(file.out.empty());
    for (const char* const options : {"--classes 0", "--top 2", "--published", "--output lamarck.db", "t.csv",
                                      "--json --format relevance", "--verify --format relevance", "--db none.db"}) {
        INFO(options);
        CHECK(run(scratch, std::string("analyze ") + options).status == 2);
    }
}
