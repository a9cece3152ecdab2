#include "support/text.hpp"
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
    CHECK_THAT(succeed(scratch, command).out, has("MPI ranks are not searched") && has("check tuning/p.json --try"));
    CHECK_THAT(scratch.read("tuning/p.json"), has("on 6 CPUs") && has(R"("directory": "../case")"));
    CHECK_THAT(succeed(scratch, "check tuning/p.json --try").out, has("It works"));
    CHECK(!std::filesystem::exists(scratch / "problem.json"));

    CHECK(run(scratch, command).status == 2);
    const support::Json json = succeed(scratch, command + " --force --json").json();
    CHECK(at(json, "problem") == "tuning/p.json");
    CHECK_THAT(at(json, "notes"), has("MPI ranks"));
}

TEST_CASE("init exastencils writes a family, also for layer files without settings")
{
    const Scratch scratch;
    write_case(scratch);
    for (const std::string dimension : {"2", "3"}) {
        scratch.write("case/" + dimension + "D.exa3", "generate solver for u in eq");
        scratch.write("case/" + dimension + "D.knowledge", "mpi_enabled = false dimensionality = " + dimension);
    }
    succeed(scratch, "init exastencils case/{space}.exa3 case/{space}.knowledge case/a.platform --generator ./generate "
                     "--variants space=2D,3D --variants maxLevel=5,7 --cpus 2 --output tuning/p.json");
    const std::string flat = succeed(scratch, "check tuning/p.json --variant space=2D,maxLevel=5 --show-files").out;
    CHECK_THAT(flat, has("maxLevel = 5") && has("2D.exa3") && !has("PerBlock_z") && !has("space ="));
    const std::string deep =
        succeed(scratch, "check tuning/p.json --variant space=3D,maxLevel=7 --show-files --try").out;
    CHECK_THAT(deep, has("maxLevel = 7") && has("3D.exa3") && has("PerBlock_z") && has("It works"));
    CHECK_THAT(run(scratch, "check tuning/p.json --variant space=3D,maxLevel=9").err, has("3D-9.json does not exist"));
}

TEST_CASE("an exported knowledge file comes with the patch for the files that override it")
{
    const Scratch scratch;
    write_case(scratch);
    scratch.write("case/a.exa3", "import 'my lib/b.exa3'");
    scratch.write("case/my lib/b.exa3", "generate solver with {\r\nsolver_cgs = 'CG' }\r\nopt_unroll = 1");
    scratch.write("case/a.platform", "targetOS = 'Linux'");
    scratch.write("p.json",
                  R"({"parameters": {"solver_cgs": ["CR"], "opt_unroll": [2], "simd_instructionSet": ["AVX2"]},
        "deterministic": true, "exastencils": {"generator": ["{problem_dir}/generate"], "directory": "case",
        "settings": "case/a.settings", "knowledge": "case/a.knowledge", "platform": "case/a.platform"}})");
    succeed(scratch, "tune p.json");
    const std::string said = succeed(scratch, "export --output tuned.knowledge").err;
    CHECK_THAT(scratch.read("tuned.knowledge"), has("< tuned.knowledge.patch"));
    const std::string enter = "cd " + support::shell_quote(scratch.path().native()) + " && ";
    REQUIRE(std::system((enter + said.substr(said.find("patch -p0"))).c_str()) == 0);
    CHECK(scratch.read("case/my lib/b.exa3") == "generate solver with {\r\nsolver_cgs = \"CR\" }\r\nopt_unroll = 2");
    CHECK(scratch.read("case/a.platform") == "targetOS = 'Linux'\nsimd_instructionSet = \"AVX2\"\n");

    succeed(scratch, "export --output tuned.knowledge");
    CHECK(!std::filesystem::exists(scratch / "tuned.knowledge.patch"));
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
