#include "evaluator/exastencils/solver_log.hpp"
#include "evaluator/process/environment.hpp"
#include "support/error.hpp"
#include "tests/evaluator/bench.hpp"
#include "tests/harness/catch.hpp"

namespace lamarck::testing {
namespace fs = std::filesystem;
using problems::Status;
using problems::Value;
namespace {

/// Says that every identity is known, so that an evaluation ends once its code is generated.
struct AllKnown : problems::KnownOutcomes {
    bool claim(const support::Digest& /*identity*/) override { return false; }
};

/// The Poisson example on a small grid, built without optimisation.
std::string small_poisson(const std::string& more = "")
{
    return R"({"extends": )" + support::Json((source_folder() / "examples/poisson/2d-const.json").native()).dump() +
           R"(, "fixed": {"maxLevel": 5, "_largest_error": 1e-2}, )" + more +
           R"("exastencils": {"generate": {"timeout": 300}, "make": {"timeout": 300}}})";
}

/// A generator that finds its layer file as the real one does, and makes a program that runs that file's `run` lines.
constexpr std::string_view k_generator = R"sh(
grep -q 'cancelIfOutFolderExists = true' "$1" && { echo 'already exists but cancelIfOutFolderExists' >&2; exit 1; }
dimensions=$(sed -n 's/^dimensionality = //p' "$2")
layer=./$(sed -n 's/^l4file = "\(.*\)"/\1/p' "$1" | sed "s/[$]dimensionality[$]/$dimensions/")
{ echo '#!/bin/sh'; sed -n 's/^run //p' "$layer"; } > generated/exastencils
chmod +x generated/exastencils
echo 'all:' > generated/Makefile)sh";

const std::string k_good_run = "run echo Starting residual: 1; echo Residual after 1 iterations is 1e-6\n"
                               "run echo Mean mean total time for Timer solve: 5\n";

std::string own_case(const Scratch& scratch, const std::string& settings, const std::string& knowledge,
                     const std::string& block = "", const std::string& space = R"("parameters": {"opt_unroll": [1]})")
{
    scratch.script("generate", k_generator);
    scratch.write("s", settings);
    scratch.write("k", knowledge);
    scratch.write("p", "");
    return "{" + space + R"(, "exastencils": {)" + block +
           R"("generator": ["{problem_dir}/generate"], "settings": "s", "knowledge": "k", "platform": "p"}})";
}

} // namespace

TEST_CASE("the Poisson example is generated, built, run and checked")
{
    const Scratch scratch;
    Bench bench(scratch, small_poisson());
    const problems::Outcome outcome = bench.evaluate(R"({"opt_storeInverseDiagonal": true})");
    CAPTURE(outcome.message);
    REQUIRE(outcome.is_ok());
    CHECK(outcome.repairs.get("opt_storeInverseDiagonal") == Value(false));
    const problems::Metrics& sample = outcome.samples.at(0);
    CHECK((sample.at("time") == sample.at("timer_solve") && sample.at("reduction") <= 1e-8 && sample.at("error") > 0));
    CHECK(bench.evaluator->plan(bench.request()).at(2).command_line() == "(cd generated && ./exastencils)");
}

TEST_CASE("a Poisson solver that diverges or stalls is wrong output")
{
    const Scratch scratch;
    Bench bench(scratch, small_poisson(R"("parameters": {"solver_smoother_damping": {"interval": [0.001, 2.0]}},
                                          "constraints": null, )"));
    for (const auto& [changes, word] :
         {std::pair{R"({"smoother": "jacobi", "solver_smoother_damping": 1.9})", "diverged"},
          std::pair{R"({"solver_smoother_damping": 0.001})", "stalled"}}) {
        const problems::Outcome outcome = bench.evaluate(changes);
        CHECK(outcome.status == Status::wrong_output);
        CHECK_THAT(outcome.message, has(word));
        CHECK_THAT(outcome.log, has("Residual after"));
    }
}

TEST_CASE("a solve that fails does not count if the program solves again from the same start")
{
    const auto fault_of = [](const std::string& next) {
        const std::string failed = "Starting residual: 2.5\nResidual after 1 iterations is -nan\n";
        return evaluator::find_convergence_fault(evaluator::read_solver_log(failed + next), 1e-6, 0).value_or("");
    };
    CHECK(fault_of("Starting residual: 2.5\nResidual after 1 iterations is 1e-9\n").empty());
    CHECK_THAT(fault_of("Starting residual: 2.5\nResidual after 1 iterations is 2\n"), has("stalled"));
    CHECK_THAT(fault_of("Starting residual: 2.4\nResidual after 1 iterations is 1e-9\n"), has("diverged"));
    CHECK_THAT(fault_of(""), has("diverged"));
}

TEST_CASE("configurations that are repaired to the same have one identity, and a known one is not built")
{
    const Scratch scratch;
    AllKnown known;
    Bench bench(scratch, small_poisson());
    bench.context.known = &known;
    const auto identity = [&](const std::string& changes) {
        const problems::Outcome outcome = bench.evaluate(changes);
        CHECK((outcome.is_duplicate && !fs::exists(bench.folder / "generated/exastencils")));
        return outcome.identity;
    };
    const auto baseline = identity("{}");
    REQUIRE(baseline.has_value());
    CHECK((identity(R"({"opt_storeInverseDiagonal": true})") == baseline));
    CHECK((identity(R"({"omp_enabled": true, "omp_numThreads": 1})") == baseline));
    CHECK(
        (identity(R"({"poly_optLevel_fine": 3, "poly_tileSize_x": 144})") == identity(R"({"poly_optLevel_fine": 2})")));
    CHECK((identity(R"({"omp_enabled": true, "omp_numThreads": 2})") != baseline));
    CHECK((identity(R"({"smoother": "gauss-seidel"})") != baseline));
}

TEST_CASE("options that reach only a command still tell configurations apart, and a repeat is run")
{
    const Scratch scratch;
    AllKnown known;
    scratch.write("a.exa4", k_good_run);
    Bench bench(scratch, own_case(scratch, "l4file = 'a.exa4'", "mpi_enabled = false",
                                  R"("make": {"env": {"FLAG": "{_flag}"}}, )",
                                  R"("parameters": {"_flag": [1, 2], "_idle": [1, 2]})"));
    bench.context.known = &known;
    const auto first = bench.evaluate().identity;
    CHECK((bench.evaluate(R"({"_flag": 2})").identity != first));
    CHECK((bench.evaluate(R"({"_idle": 2})").identity == first));
    evaluator::Request request = bench.request();
    request.is_repeat = true;
    CHECK(bench.evaluator->evaluate(request).samples.at(0).at("time") == 0.005);
    CHECK(bench.read("case.platform") == "targetOS = \"Linux\"\n");
}

TEST_CASE("what the check refuses is never generated")
{
    const Scratch scratch;
    Bench bench(scratch, small_poisson(R"("parameters": {"solver_cycle": {"values": ["V", "X"]}}, )"));
    const problems::Outcome outcome = bench.evaluate(R"({"solver_cycle": "X"})");
    CHECK((outcome.status == Status::build_failed && outcome.stage == "precheck"));
    CHECK_THAT(outcome.message, has("solver_cycle is X"));
    CHECK(!fs::exists(bench.folder / "generate.stdout"));
}

TEST_CASE("an undefined key is found before the search, even one that the baseline does not use")
{
    const Scratch scratch;
    const auto preflight = [&](const std::string& more) {
        Bench bench(scratch, small_poisson(more));
        bench.evaluator->preflight(bench.request());
    };
    CHECK_NOTHROW(preflight(""));
    CHECK_THROWS_WITH(preflight(R"("parameters": {"l3tmp_omega": {"values": [1], "when": "omp_enabled"}}, )"),
                      has("solver_smoother_damping"));
    // The first of these is defined, and no integer.
    CHECK_THROWS_WITH(preflight(R"("derived": {"omp_useCollapse": "omp_numThreads", "no_key": "omp_numThreads"}, )"),
                      has("'no_key'"));
}

TEST_CASE("layer files are found however the settings lead to them")
{
    const Scratch scratch;
    scratch.write("my files/a2.exa4", k_good_run);
    const std::string folder = (scratch / "my files").native();
    for (const std::string& settings : std::vector<std::string>{
             "l4file = 'my files/a2.exa4'", "basePathPrefix = './my files/'  l4file = '/a2.exa4'",
             "basePathPrefix = '" + folder + "'  l4file = 'a2.exa4'", "l4file = '" + folder + "/a2.exa4'",
             "user = 'my files'  configName = '$user$/a'  l4file = '$configName$2.exa4'",
             "l4file = 'my files/a$dimensionality$.exa4'"}) {
        CAPTURE(settings);
        CHECK(Bench(scratch, own_case(scratch, settings, "mpi_enabled = false dimensionality = 2")).evaluate().is_ok());
    }
    CHECK_THROWS_WITH(Bench(scratch, own_case(scratch, "user = '$user$$user$'  l4file = '$user$'", "")),
                      has("does not exist"));
}

TEST_CASE("a searched key is refused exactly where the layer files make it idle")
{
    const auto complaint = [](const std::string& layer) -> std::string {
        const Scratch scratch;
        scratch.write("a.exa4", layer);
        scratch.write("lib/b.exa3", "generate solver for u in eq with {\n solver_cgs = 'CG' }");
        try {
            const Bench bench(
                scratch, own_case(scratch, "l4file = 'a.exa4'", "", "", R"("parameters": {"solver_cgs": ["CG"]})"));
            return "";
        } catch (const support::InputError& error) {
            return error.what();
        }
    };
    CHECK(complaint("import 'lib/b.exa3'").empty());
    CHECK_THAT(complaint("solver_cgs = 'CR' import 'lib/b.exa3'"), has("b.exa3:2") && has("several values"));
    CHECK_THAT(complaint("generate solver\nsolver_cgs = other"), has("a.exa4:2"));
    CHECK_THAT(complaint("Function Application { } // generate solver"), has("have none"));
    CHECK(complaint("if ( getKnowledge ( 'solver_cgs' ) == 'CG' ) { }").empty());
    CHECK(
        complaint("generate solver /* solver_cgs = 'CR' */ print ( \"solver_cgs = \", 1 ) my_solver_cgs = 1").empty());
}

TEST_CASE("a key that a layer file sets is changed in the evaluation's copy of it")
{
    const Scratch scratch;
    const std::string solver = "generate solver with {\r\n  opt_unroll  = 1 // opt_unroll = 7\r\n}\r\n";
    scratch.write("my lib/b.exa3", solver);
    scratch.write("case/a.exa4", "import '../my lib/b.exa3'\n  showMappedImageAndWait ( u )\n" + k_good_run);
    Bench bench(scratch, own_case(scratch, "l4file = 'case/a.exa4'", "mpi_enabled = false", "",
                                  R"("parameters": {"opt_unroll": [1, 4], "simd_instructionSet": ["AVX2"]})"));
    REQUIRE(bench.evaluate(R"({"opt_unroll": 4})").is_ok());
    CHECK(bench.read("layers/0/a.exa4") == "import '../1/b.exa3'\n  \n" + k_good_run);
    CHECK(bench.read("layers/1/b.exa3") == "generate solver with {\r\n  opt_unroll  = 4 // opt_unroll = 7\r\n}\r\n");
    CHECK(scratch.read("my lib/b.exa3") == solver);
    CHECK_THAT(bench.read("case.platform"), has("simd_instructionSet = \"AVX2\""));
    CHECK_THAT(bench.read("case.knowledge"), !has("simd"));
}

TEST_CASE("configurations from which the same code is generated have one identity")
{
    const Scratch scratch;
    AllKnown known;
    scratch.write("a.exa4", k_good_run + "run : solver_maxNumIts = 1\n");
    Bench bench(scratch, own_case(scratch, "l4file = 'a.exa4'", "mpi_enabled = false", "",
                                  R"("parameters": {"opt_unroll": [1, 2], "solver_maxNumIts": [1, 2]})"));
    bench.context.known = &known;
    const auto first = bench.evaluate().identity;
    CHECK((bench.evaluate(R"({"opt_unroll": 2})").identity == first));
    CHECK((bench.evaluate(R"({"solver_maxNumIts": 2})").identity != first));
}

TEST_CASE("a search compiles the sources as one unit, unless they cannot stand in one")
{
    const std::string clash = GENERATE("", "static int twice;");
    const Scratch scratch;
    scratch.write("a.exa4", "");
    scratch.write("code/Makefile", "ALL_OBJ = main.o lib/time.o\nexastencils: ${ALL_OBJ}\n\t${CXX} -o $@ ${ALL_OBJ}\n");
    scratch.write("code/lib/time.cpp", clash + "\nint taken() { return 5; }\n");
    scratch.write("code/main.cpp", clash + R"(
        extern "C" int printf(const char*, ...); int taken();
        int main() { printf("Mean mean total time for Timer solve: %d\n", taken()); })");
    Bench bench(scratch, own_case(scratch, "l4file = 'a.exa4'", "mpi_enabled = false",
                                  R"("residual_reduction": false, "precheck": false,
                                     "generate": {"shell": "cp -r {problem_dir}/code/. generated"}, )"));
    for (const bool is_quick : {true, false}) {
        evaluator::Request request = bench.request();
        request.run_plan.allows_quick_build = is_quick;
        const problems::Outcome outcome = bench.evaluator->evaluate(request);
        REQUIRE(outcome.is_ok());
        const bool is_one_unit = is_quick && clash.empty();
        CHECK(fs::exists(bench.folder / "generated/all_sources.o") == is_one_unit);
        CHECK(fs::exists(bench.folder / "generated/main.o") != is_one_unit);
        CHECK((outcome.rebuild_seconds > 0) == is_one_unit);
    }
}

TEST_CASE("convergence is judged by the targets that the solver really has")
{
    const auto status = [](const std::string& layer, const std::string& knowledge, const std::string& block = "") {
        const Scratch scratch;
        scratch.write("a.exa4", layer);
        return Bench(scratch, own_case(scratch, "l4file = 'a.exa4'", "mpi_enabled = false " + knowledge, block))
            .evaluate()
            .status;
    };
    const std::string strict = "solver_targetResReduction = 1e-8\n";
    const std::string enough = "solver_absResThreshold = 1e-3\n";
    CHECK(status(k_good_run, "") == Status::ok);
    CHECK(status(k_good_run, strict) == Status::wrong_output);
    CHECK(status(k_good_run + strict, "") == Status::wrong_output);
    CHECK(status(k_good_run, strict + enough) == Status::ok);
    CHECK(status(k_good_run + enough, strict) == Status::ok);
    const std::string silent = "run echo Mean mean total time for Timer solve: 5\n";
    CHECK(status(silent, "") == Status::run_failed);
    CHECK(status(silent, "", R"("residual_reduction": false, )") == Status::ok);
}

TEST_CASE("a generator that ends well is not blamed for what it printed")
{
    const Scratch scratch;
    scratch.write("a.exa4", k_good_run);
    Bench bench(scratch, own_case(scratch, "l4file = 'a.exa4'", "", R"("precheck": false,
        "generate": {"shell": "echo OutOfMemoryError >&2; exit {opt_unroll}", "produces": ["absent"]}, )",
                                  R"("parameters": {"opt_unroll": [0, 1]})"));
    CHECK_THAT(bench.evaluate().message, has("'absent' was not written"));
    CHECK(bench.evaluate(R"({"opt_unroll": 1})").status == Status::out_of_memory);
}

TEST_CASE("Open MPI starts one rank for each block, and none outlives a timeout", "[mpi]")
{
    if (!evaluator::find_program("mpiexec", evaluator::current_environment())) {
        WARN("skipped: no mpiexec");
        return;
    }
    const Scratch scratch;
    scratch.write("a.exa4", "run echo $$ > rank$OMPI_COMM_WORLD_RANK; test -z \"$HANG\" || exec sleep 600\n"
                            "run test $OMPI_COMM_WORLD_RANK = 0 || exit 0\n" +
                                k_good_run);
    const auto problem = [&](const std::string& limit, const std::string& hang) {
        return own_case(scratch, "l4file = 'a.exa4'", "domain_rect_numBlocks_y = 3",
                        R"("run": {"timeout": )" + limit + R"(, "env": {"HANG": ")" + hang + R"(",
            "OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "OMPI_MCA_rmaps_base_oversubscribe": "1", "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe"}}, )");
    };
    Bench good(scratch, problem("300", ""));
    const problems::Outcome outcome = good.evaluate();
    CAPTURE(outcome.log);
    CAPTURE(outcome.message);
    REQUIRE(outcome.is_ok());
    CHECK((fs::exists(good.folder / "generated/rank2") && !fs::exists(good.folder / "generated/rank3")));

    Bench hung(scratch, problem("3", "yes"));
    CHECK(hung.evaluate().status == Status::timeout);
    for (const char* rank : {"generated/rank0", "generated/rank1", "generated/rank2"}) {
        const std::string pid = fs::exists(hung.folder / rank) ? hung.read(rank) : "";
        CHECK((pid.empty() || !fs::exists("/proc/" + std::to_string(std::stoi(pid)))));
    }
}

} // namespace lamarck::testing
