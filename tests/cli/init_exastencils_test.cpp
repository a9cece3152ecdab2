#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck;
using namespace lamarck::testing;

namespace {

const std::string k_init = "init exastencils case/a.settings case/a.knowledge case/a.platform ";

void write_case(const Scratch& scratch)
{
    scratch.write("case/a.settings", "l3file = 'a.exa3'");
    scratch.write("case/a.knowledge", "dimensionality = 2  mpi_enabled = false");
    scratch.write("case/a.platform", "");
    scratch.write("case/a.exa3", "generate solver for u in eq with { solver_cgs = 'CG' }");
    scratch.script("generate", R"(cd generated; echo 'all:' > Makefile
        printf '#!/bin/sh\necho Starting residual: 0; echo Mean mean total time for Timer solve: 5' > exastencils
        chmod +x exastencils)");
}

ProgramResult init_with_generator(const Scratch& scratch, const std::string& generator)
{
    return Program(scratch, {"init", "exastencils", "case/a.settings", "case/a.knowledge", "case/a.platform", "--force",
                             "--generator", generator})
        .wait();
}

} // namespace

TEST_CASE("init exastencils writes a problem that works from another folder, and says what it left out")
{
    const Scratch scratch;
    write_case(scratch);
    const std::string command = k_init + "--generator ./generate --cpus 6 --output tuning/p.json";
    CHECK_THAT(succeed(scratch, command).out, has("solver_cgs is not searched") && has("check tuning/p.json --try"));
    CHECK_THAT(scratch.read("tuning/p.json"), has("on 6 CPUs") && has(R"("directory": "../case")"));
    CHECK_THAT(succeed(scratch, "check tuning/p.json --try").out, has("It works"));
    CHECK(!std::filesystem::exists(scratch / "problem.json"));

    CHECK(run(scratch, command).status == 2);
    const support::Json json = succeed(scratch, command + " --force --json").json();
    CHECK(at(json, "problem") == "tuning/p.json");
    CHECK_THAT(at(json, "notes"), has("solver_cgs"));
}

TEST_CASE("init exastencils takes the generator as words or as a list")
{
    const Scratch scratch;
    write_case(scratch);
    REQUIRE(init_with_generator(scratch, "sh  -e generate").status == 0);
    CHECK_THAT(scratch.read("problem.json"), has(R"(["sh", "-e", "{problem_dir}/generate"])"));
    REQUIRE(init_with_generator(scratch, R"(["java", "a b"])").status == 0);
    CHECK_THAT(scratch.read("problem.json"), has(R"(["java", "a b"])"));
    for (const char* bad : {" ", "[]", "[1]", "[", "java 'a b'"}) {
        CHECK(init_with_generator(scratch, bad).status == 2);
    }
}

TEST_CASE("init exastencils writes nothing from bad input")
{
    const Scratch scratch;
    write_case(scratch);
    for (const std::string& arguments :
         Words{"init exastencils", "init exastencils case/a.settings", "init exastencils case/a.settings none none",
               k_init + "--cpus 0", k_init + "--directory ."}) {
        CAPTURE(arguments);
        CHECK(run(scratch, arguments).status == 2);
        CHECK(!std::filesystem::exists(scratch / "problem.json"));
    }
}
