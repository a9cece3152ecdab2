#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

#include <fmt/core.h>

using namespace lamarck;
using namespace lamarck::testing;
using support::Json;

namespace {

/// Every variant wants simd. 2D wants tile 8 and 3D tile 32, and only variable coefficients want the virtual layout.
void write_variant(const Scratch& scratch, const std::string& dimension, const std::string& coefficients)
{
    const std::string name = dimension + coefficients;
    std::string table = "simd,tile,layout,idle,time\n";
    for (int row = 0; row < 48; ++row) {
        const bool simd = row % 2 == 1;
        const bool is_packed = row / 2 % 2 == 1;
        const int tile = 8 << (row / 4 % 3);
        const double time = (simd ? 1 : 2.2) * (tile == (dimension == "2D" ? 8 : 32) ? 1 : 2) *
                            (coefficients == "var" && !is_packed ? 2.1 : 1) * (1 + 0.001 * (row * 7 % 11));
        table += fmt::format("{},{},{},{},{}\n", simd, tile, is_packed ? "packed" : "plain", row / 12, time);
    }
    scratch.write(name + ".csv", table);
    scratch.write("base.json", R"({"family": "f", "parameters": {"simd": [false, true], "tile": [8, 16, 32],
        "layout": {"values": ["plain", "packed"], "virtual": true}, "idle": {"range": [0, 3]}},
        "derived": {"packs": "layout == 'packed'"}, "baseline": {"simd": false, "tile": 16, "layout": "plain", "idle": 2}})");
    scratch.write(name + ".json", fmt::format(R"({{"extends": "base.json", "name": "{0}", "table": "{0}.csv",
        "aspects": {{"dimension": "{1}", "coefficients": "{2}"}}}})",
                                              name, dimension, coefficients));
}

void store_variant(const Scratch& scratch, const std::string& dimension, const std::string& coefficients)
{
    write_variant(scratch, dimension, coefficients);
    succeed(scratch, fmt::format("import {0}{1}.csv --problem {0}{1}.json", dimension, coefficients));
}

void store_all_but_3d_var(const Scratch& scratch)
{
    store_variant(scratch, "2D", "const");
    store_variant(scratch, "2D", "var");
    store_variant(scratch, "3D", "const");
    write_variant(scratch, "3D", "var");
}

Json json_file(const Scratch& scratch, const std::string& name)
{
    return support::parse_json(scratch.read(name), name);
}

} // namespace

TEST_CASE("three variants predict the fourth, and tune searches what is left", "[knowledge]")
{
    const Scratch scratch;
    store_all_but_3d_var(scratch);
    CHECK_THAT(succeed(scratch, "knowledge compare").out, has("dimension=3D (1 problem, 1 pair)") && has("confirmed"));
    const std::string model = GENERATE("family", "thesis");
    const std::string generate = "knowledge generate 3Dvar.json --model " + model;
    const Json result = succeed(scratch, generate + " --output f.json --json").json();
    CHECK(at(result, "config") == R"({"simd":true,"tile":32,"layout":"packed","idle":2})");
    CHECK(json_file(scratch, "f.json").dump() == at(result, "fixed"));
    CHECK(at(result, "left_to_search.size") == "4");

    succeed(scratch, generate + " --output f.knowledge");
    CHECK_THAT(scratch.read("f.knowledge"), has("packs = true") && !has("layout"));
    const Json tuned = succeed(scratch, "tune 3Dvar.json --fix f.knowledge --json").json();
    CHECK(at(tuned, "trials") == "5");
    CHECK(at(tuned, "config.layout") == "packed");
    CHECK_THAT(succeed(scratch, generate).err, has("has results of its own"));

    const ProgramResult unseen = succeed(scratch, generate + " --aspects dimension=4D --json");
    CHECK_THAT(unseen.err,
               has(model == "thesis" ? "dimension=4D was never seen" : "No related problem has dimension=4D"));
    CHECK_THAT(at(unseen.json(), "fixed"), has("simd") && !has(R"("tile":32)") && !has(R"("tile":8)"));
}

TEST_CASE("generate, recommend and a search agree, and say which aspect each value belongs to", "[knowledge]")
{
    const Scratch scratch;
    store_all_but_3d_var(scratch);
    const std::string text = succeed(scratch, "knowledge generate 3Dvar.json").out;
    CHECK_THAT(text, Catch::Matchers::Matches(R"([^]*tile +32 +dimension=3D[^]*)") &&
                         Catch::Matchers::Matches(R"([^]*layout +packed +coefficients=var[^]*)") &&
                         Catch::Matchers::Matches(R"([^]*simd +true +the family +confirmed: in 3 of 3[^]*)") &&
                         !has("idle"));
    CHECK_THAT(text, has("removes 91.6 % of the space") && has("tune next: coefficients=var,dimension=3D"));
    const Json recommended = succeed(scratch, "recommend 3Dvar.json --json").json();
    CHECK_THAT(at(recommended, "config"), has(R"("simd":true,"tile":32,"layout":"packed")"));
    CHECK_THAT(at(recommended, "from_aspects"), has("tile") && has("layout") && !has("simd"));
    CHECK(at(succeed(scratch, "knowledge generate --aspects dimension=3D,coefficients=var --json").json(), "fixed") ==
          R"({"simd":true,"tile":32,"layout":"packed"})");
    CHECK(at(succeed(scratch, "tune 3Dvar.json --budget 2 --json").json(), "config") == at(recommended, "config"));
    CHECK_THAT(run(scratch, "knowledge generate 3Dvar.json --model family --classes 1").err, has("--model thesis"));
}

TEST_CASE("the evidence for a value is by the objective of the problem that asks", "[knowledge]")
{
    const Scratch scratch;
    store_all_but_3d_var(scratch);
    scratch.write("slow.json", R"({"extends": "3Dvar.json", "objective": {"maximize": "time"}})");
    CHECK_THAT(succeed(scratch, "knowledge generate slow.json").out,
               Catch::Matchers::Matches(R"([^]*simd +false +the family +confirmed: in 3 of 3[^]*)"));
}

TEST_CASE("the top classes are exported in both formats, and never over an input", "[knowledge]")
{
    const Scratch scratch;
    store_variant(scratch, "3D", "var");
    CHECK_THAT(succeed(scratch, "knowledge export --classes 3 --output f.json").out,
               has("4 with 3 values fixed, of 48"));
    CHECK(at(json_file(scratch, "f.json"), "layout") == "packed");
    CHECK(json_file(scratch, "f.json").find("idle") == nullptr);
    succeed(scratch, "knowledge export --classes 3 --output f.knowledge");
    CHECK_THAT(scratch.read("f.knowledge"), has("tile = 32\n") && has("packs = true\n"));
    CHECK_THAT(run(scratch, "knowledge export --output f.txt").err, has(".json or .knowledge"));
    CHECK(run(scratch, "knowledge export --output 3Dvar.json").status == 2);
    CHECK_THAT(scratch.read("3Dvar.json"), has("extends"));
}

TEST_CASE("too little data, or no related problem, gives a statement and no file", "[knowledge]")
{
    const Scratch scratch;
    write_variant(scratch, "2D", "var");
    write_variant(scratch, "3D", "var");
    succeed(scratch, "tune 2Dvar.json --budget 3");
    for (const std::string command : {"export --output f.json", "generate 3Dvar.json --output f.json", "compare"}) {
        const ProgramResult ended = run(scratch, "knowledge " + command);
        CHECK(ended.status == 1);
        CHECK_THAT(ended.err, has("2Dvar") && has("3 "));
    }
    store_variant(scratch, "3D", "const");
    CHECK_THAT(run(scratch, "knowledge generate 3Dvar.json --output f.json").err, has("there is only 3Dconst"));
    CHECK(!std::filesystem::exists(scratch / "f.json"));
    CHECK(run(scratch, "knowledge").status == 2);
    CHECK_THAT(run(scratch, "knowledge genrate").err, has("did you mean 'generate'?"));
}

TEST_CASE(".relevance files take their aspects from the command line or from their names", "[knowledge]")
{
    const Scratch scratch;
    scratch.write("2D_const.relevance", "#relevance\n9: all: 1\n9: flat: true\n");
    scratch.write("2D_var.relevance", "#relevance\n9: all: 1\n9: flat: true\n");
    scratch.write("third.relevance", "#relevance\n8: all: 1\n6: smoother: \"RBGS\"\n");
    const std::string files = "2D_const.relevance 2D_var.relevance third.relevance:dimension=3D,coefficients=const";
    const std::string names = " --aspect-names dimension,coefficients";
    const Json compared = succeed(scratch, "knowledge compare --json " + files + names).json();
    CHECK(at(compared, "knowledge.2.aspects") == R"({"dimension":"2D"})");
    CHECK(at(compared, "knowledge.2.assignments.0.name") == "flat");
    succeed(scratch,
            "knowledge generate " + files + names + " --aspects dimension=3D,coefficients=var --output f.json");
    CHECK(json_file(scratch, "f.json").dump() == R"({"all":1,"smoother":"RBGS"})");
    CHECK_THAT(run(scratch, "knowledge compare " + files).err, has("2D_const.relevance: its aspects are unknown"));
    CHECK_THAT(run(scratch, "knowledge compare third.relevance:a=1,b").err, has("a fault at 'b'"));
    CHECK_THAT(run(scratch, "knowledge compare third.relevance:a=1 third.relevance:a=2").err, has("given twice"));
}
