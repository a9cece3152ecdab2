#include "support/text.hpp"
#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

#include <cstdlib>

#include <fmt/core.h>

using namespace lamarck;
using namespace lamarck::testing;
using support::Json;

namespace {

/// The best block grows with the size, and each layout has its own best mode.
void write_sized_family(const Scratch& scratch, const std::string& constraint = "block > 0")
{
    scratch.write("f.json", fmt::format(R"json({{"variants": {{"layout": ["row", "col"], "size": [1024, 64]}},
        "parameters": {{"block": [2, 4, 8], "static": ["a\"*/", "b"]}}, "baseline": {{"block": 2, "static": "b"}},
        "constraints": ["{}"], "deterministic": true, "output": false,
        "derived": {{"ideal": "2 if size < 500 else 8", "cost": "10 + (block - ideal) ** 2 + (5 if (static == 'b') == (layout == 'row') else 0)"}},
        "stages": [{{"run": ["echo", "cost", "{{cost}}"], "metrics": {{"time": {{"regex": "cost (\\S+)"}}}}}}]}})json",
                                        constraint));
}

/// What a program that includes `t.h` prints for these arguments of the dispatch function, a line each.
std::string dispatched(const Scratch& scratch, const std::string& compiler, const Words& calls)
{
    std::string source =
        "#include \"t.h\"\n#include \"t.h\"\n#include <stdio.h>\nint main(void) { const struct f_settings *s;\n";
    for (const std::string& call : calls) {
        source +=
            fmt::format(R"(s = f_dispatch({}); printf("%lld %s\n", s ? s->block : 0, s ? s->static_ : "none");)", call);
    }
    scratch.write("main.c", source + "return 0; }\n");
    const std::string command =
        fmt::format("cd {} && {} -Wall -Wextra -pedantic -Werror main.c -o main && ./main > out",
                    support::shell_quote(scratch.path().native()), compiler);
    REQUIRE(std::system(command.c_str()) == 0);
    return scratch.read("out");
}

} // namespace

TEST_CASE("tune runs a campaign over a file's variants, and other commands choose one", "[variants]")
{
    const Scratch scratch;
    write_sized_family(scratch);
    CHECK_THAT(succeed(scratch, "check f.json").err, has("4 variants"));
    CHECK_THAT(succeed(scratch, "tune f.json --variant layout=row --variant layout=col,size=64 --budget 9").err,
               has("1 of 3: f-row-64") && has("3 of 3: f-col-64"));
    succeed(scratch, "resume --budget 18");
    const Json best = succeed(scratch, "best --variant layout=row,size=1024 --json").json();
    CHECK(at(best, "config.block") == "8");
    CHECK(at(best, "current") == "true");
    CHECK(at(succeed(scratch, "best --problem f.json --variant layout=col,size=64 --json").json(), "problem") ==
          "f-col-64");
    CHECK_THAT(run(scratch, "best --variant layout=row").err, has("f-row-1024, f-row-64"));
    CHECK_THAT(run(scratch, "recommend f.json").err, has("stands for 4 problems"));
    CHECK(at(succeed(scratch, "recommend f.json --variant layout=col,size=4096 --json").json(), "config") ==
          R"({"block":8,"static":"b"})");

    scratch.write("list.json", R"({"block": [4, 2]})");
    const Json narrowed = succeed(scratch, "tune f.json --variant layout=col,size=4096 --fix list.json --json").json();
    CHECK(at(narrowed, "config.block") == "4");
    CHECK(at(narrowed, "trials") == "4");
    CHECK(run(scratch, "tune f.json --output f.json").status == 2);
}

TEST_CASE("best says why a trial's number exceeds the problem's count", "[variants]")
{
    const Scratch scratch;
    write_sized_family(scratch);
    CHECK_THAT(succeed(scratch, "tune f.json --variant layout=row,size=64").out, !has("of the database"));
    succeed(scratch, "tune f.json --variant layout=col,size=64");
    CHECK_THAT(succeed(scratch, "best --problem f-col-64").out, has(" of the database, 1 run)"));
}

TEST_CASE("a dispatch table compiles as C and C++, and covers untuned variants and the sizes between", "[variants]")
{
    const Scratch scratch;
    write_sized_family(scratch);
    succeed(scratch, "tune f.json --variant layout=row --variant layout=col,size=64 --budget 18");
    CHECK_THAT(succeed(scratch, "knowledge dispatch f.json --output t.h").out, has("3 measured"));
    for (const std::string compiler : {"cc -std=c99", "c++ -x c++"}) {
        CHECK(dispatched(scratch, compiler,
                         {R"("row", 1)", R"("row", 900)", R"("col", 70)", R"("col", 1e6)", R"("diagonal", 64)"}) ==
              "2 a\"*/\n8 a\"*/\n2 b\n8 b\n0 none\n");
    }
    succeed(scratch, "knowledge dispatch --output t.json");
    const Json table = support::parse_json(scratch.read("t.json"), "t.json");
    CHECK(table.dump() == succeed(scratch, "knowledge dispatch --json").json().dump());
    CHECK(at(table, "rows.0.when.size.from") == "null");
    CHECK(at(table, "rows.0.measured") == "true");
    CHECK(at(table, "rows.1.measured") == "false");
    CHECK(run(scratch, "knowledge dispatch f.json --output f.json").status == 2);
    CHECK_THAT(run(scratch, "knowledge dispatch --output t.txt").err, has(".json or .h"));
}

TEST_CASE("a dispatch table gives no size settings that break a constraint there", "[variants]")
{
    const Scratch scratch;
    write_sized_family(scratch, "block == 2 or size % block == 0");
    succeed(scratch, "tune f.json --variant layout=col --budget 12");
    CHECK_THAT(succeed(scratch, "knowledge dispatch --output t.h").err, has("size=1024 break a constraint"));
    CHECK(dispatched(scratch, "cc", {R"("col", 1024)", R"("col", 1001)"}) == "8 b\n2 b\n");
}

TEST_CASE("a dispatch table ends where its settings break a constraint beyond the family's sizes", "[variants]")
{
    const Scratch scratch;
    write_sized_family(scratch, "block == 2 or size < 5000");
    succeed(scratch, "tune f.json --variant layout=col --budget 12");
    CHECK_THAT(succeed(scratch, "knowledge dispatch --output t.h").err,
               has("beyond the family's, which get the baseline"));
    CHECK(dispatched(scratch, "cc", {R"("col", 1001)", R"("col", 6000)", R"("col", 3)"}) == "8 b\n2 b\n2 b\n");
}
