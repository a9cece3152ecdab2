#include "tests/cli/family.hpp"
#include "tests/harness/catch.hpp"

#include <algorithm>

using namespace lamarck;
using namespace lamarck::testing;

namespace {

Words column_of(const Scratch& scratch, const std::string& name, const std::string& options = "")
{
    Words cells;
    for (const auto& row : exported(scratch, "--problem new " + options)) {
        cells.push_back(row.at(name));
    }
    return cells;
}

double number_at(const support::Json& json, std::string_view path)
{
    return std::stod(at(json, path));
}

const std::string k_exact = R"("deterministic": true,)";

} // namespace

TEST_CASE("tune inherits from the family by default, and says so", "[inherit]")
{
    const Scratch scratch;
    store_family(scratch);
    TableProblem{"new", 2, 5, k_exact}.write(scratch);
    const ProgramResult ended = succeed(scratch, "tune new.json --budget 5 --seed 1");
    CHECK_THAT(ended.err, has("Inheriting from ") && has("a (24 trials)") && has("The results agree with"));
    CHECK(at(succeed(scratch, "best --problem new --json").json(), "config") == R"({"x":2,"y":2})");
}

TEST_CASE("--no-inherit searches as if the family were not there", "[inherit]")
{
    const Scratch scratch;
    store_family(scratch);
    TableProblem{"new", 2, 5, k_exact}.write(scratch);
    CHECK_THAT(succeed(scratch, "tune new.json --budget 9 --seed 1 --no-inherit").err, !has("nherit"));
    succeed(scratch, "tune new.json --budget 9 --seed 1 --db lone.db");
    CHECK(column_of(scratch, "x") == column_of(scratch, "x", "--db lone.db"));
}

TEST_CASE("a resumed search inherits as before, and goes on if another database is gone", "[inherit]")
{
    const Scratch scratch;
    store_family(scratch, "", "--db other.db");
    TableProblem{"new", 7, 5, k_exact}.write(scratch);
    const std::string before = scratch.read("other.db");
    succeed(scratch, "tune new.json --budget 12 --seed 4 --knowledge other.db --db whole.db");
    CHECK_THAT(succeed(scratch, "tune new.json --budget 4 --seed 4 --knowledge other.db").err, has("a from other.db"));
    TableProblem{"later", 1}.store(scratch);
    succeed(scratch, "resume --problem new --budget 12");
    CHECK(column_of(scratch, "x") == column_of(scratch, "x", "--db whole.db"));
    CHECK(scratch.read("other.db") == before);

    std::filesystem::remove(scratch / "other.db");
    CHECK_THAT(succeed(scratch, "resume --problem new --budget 15").err, has("Going on without"));
    CHECK(column_of(scratch, "x").size() == 15);
}

TEST_CASE("--knowledge must be a database, before anything is stored", "[inherit]")
{
    const Scratch scratch;
    TableProblem{"new"}.write(scratch);
    const std::string file = GENERATE("missing.db", "new.csv");
    const ProgramResult ended = run(scratch, "tune new.json --knowledge " + file);
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has(file));
    CHECK_FALSE(std::filesystem::exists(scratch / "lamarck.db"));
}

TEST_CASE("before any probe, recommend gives a share of the best and no value", "[inherit]")
{
    const Scratch scratch;
    store_family(scratch);
    TableProblem{"new", 7, 5, k_exact}.write(scratch);
    const support::Json json = succeed(scratch, "recommend new.json --json").json();
    CHECK(at(json, "model") == "blend");
    CHECK(at(json, "config.y") == "2");
    CHECK(at(json, "value") == "null");
    CHECK(number_at(json, "share_of_best.low") < 0.8);
    CHECK_THAT(succeed(scratch, "recommend new.json").out, has("Nothing has been measured"));
}

TEST_CASE("chosen probes find the related problems that a new one resembles", "[inherit]")
{
    const Scratch scratch;
    store_family(scratch);
    TableProblem{"new", 7, 5, R"("baseline": {"x": 1, "y": 1},)"}.write(scratch);
    const ProgramResult ended = succeed(scratch, "recommend new.json --probes 4 --seed 1 --predict x=4,y=3 --json");
    const support::Json json = ended.json();
    CHECK(at(json, "config") == R"({"x":7,"y":2})");
    CHECK(column_of(scratch, "x").size() == 4);
    CHECK_THAT(ended.err, !has("baseline") && !has("Confirming"));
    CHECK(at(json, "siblings.0.problem") >= "d");
    CHECK(at(json, "siblings.1.resembles") == "true");
    CHECK(at(json, "siblings.2.resembles") == "false");
    const double truth = 5 * (1 + 0.45 + 0.1);
    CHECK(number_at(json, "predictions.0.value.low") < truth);
    CHECK(number_at(json, "predictions.0.value.high") > truth);
}

TEST_CASE("recommend measures nothing if the related problems have too few trials", "[inherit]")
{
    const Scratch scratch;
    TableProblem{"a"}.write(scratch);
    TableProblem{"new"}.write(scratch);
    succeed(scratch, "tune a.json --budget 3");
    const ProgramResult ended = run(scratch, "recommend new.json --probes 3 --json");
    CHECK(ended.status == 1);
    CHECK_THAT(at(ended.json(), "missing"), has("No related problem has 5 working trials"));
    CHECK(run(scratch, "best --problem new").status == 2);
}

TEST_CASE("recommend never prefers a guess about what has been measured", "[inherit]")
{
    const Scratch scratch;
    store_family(scratch);
    TableProblem{"new", 5, 5, GENERATE(std::string(), k_exact)}.store(scratch);
    const support::Json json = succeed(scratch, "recommend new.json --predict x=2,y=2 --json").json();
    CHECK(at(json, "config") == R"({"x":5,"y":2})");
    CHECK(number_at(json, "predictions.0.value.low") == 7.25);
    CHECK(number_at(json, "predictions.0.value.high") == 7.25);
}

TEST_CASE("recommend makes no guess once all probes have failed", "[inherit]")
{
    const Scratch scratch;
    store_family(scratch);
    TableProblem{"new", 2, 1, R"("check": ["time < 0.5"],)"}.write(scratch);
    const ProgramResult ended = run(scratch, "recommend new.json --probes 4 --seed 1 --json");
    CHECK(ended.status == 1);
    CHECK_THAT(at(ended.json(), "missing"), has("All 4 trials"));
}

TEST_CASE("a share is of the best within reach, and is less sure after few trials", "[inherit]")
{
    const Scratch scratch;
    TableProblem{"a", 1}.store(scratch);
    succeed(scratch, "tune a.json --budget 5 --seed 1 --db few.db");
    TableProblem{"new", 1}.write(scratch);
    const auto lowest = [&](const std::string& options) {
        return number_at(succeed(scratch, "recommend new.json --json " + options).json(), "share_of_best.low");
    };
    const double unconstrained = lowest("");
    CHECK(lowest("--db few.db") < unconstrained - 0.15);
    TableProblem{"new", 1, 1, R"("constraints": ["x > 3"],)"}.write(scratch);
    CHECK(lowest("") == unconstrained);
}

TEST_CASE("a related problem with another objective is ranked by the one that is asked for", "[inherit]")
{
    const Scratch scratch;
    TableProblem{"a", 6, 1, R"("objective": {"minimize": "power"},)"}.store(scratch);
    TableProblem{"new"}.write(scratch);
    CHECK(at(succeed(scratch, "recommend new.json --json").json(), "config") == R"({"x":6,"y":2})");
}

TEST_CASE("the related problem of the nearest size counts most", "[inherit]")
{
    const Scratch scratch;
    const auto sized = [](int size) { return fmt::format(R"({} "aspects": {{"size": {}}},)", k_exact, size); };
    for (const auto& [size, best] : {std::pair(64, 1), {128, 2}, {2048, 7}}) {
        TableProblem{fmt::format("of{}", size), best, 1, sized(size)}.store(scratch);
    }
    const auto [size, best] = GENERATE(table<int, std::string>({{32, "1"}, {4096, "7"}}));
    TableProblem{"new", 1, 1, sized(size)}.write(scratch);
    CHECK(at(succeed(scratch, "recommend new.json --json").json(), "config.x") == best);
}

TEST_CASE("the JSON export of all trials gives its winner to --fix and --start-from", "[inherit]")
{
    const Scratch scratch;
    TableProblem{"a", 6}.store(scratch, "--db old.db");
    succeed(scratch, "export --db old.db --output tuned.json");
    TableProblem{"new", 1, 1, k_exact}.write(scratch);
    succeed(scratch, "tune new.json --budget 1 " + std::string(GENERATE("--fix", "--start-from")) + " tuned.json");
    CHECK(at(succeed(scratch, "best --json").json(), "config") == R"({"x":6,"y":2})");
}
