#include "problems/exastencils/starter/starter.hpp"
#include "problems/file/problem_file.hpp"
#include "problems/file/proxies.hpp"
#include "problems/space/sampler.hpp"
#include "support/error.hpp"
#include "support/random.hpp"
#include "support/text.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include <set>

#include <fmt/core.h>

namespace lamarck::testing {
namespace fs = std::filesystem;
using problems::KnowledgeFile;
using problems::Value;
namespace {

const std::string k_solver = "generate solver for u in eq\n";

/// A user's files laid out like the generator's examples, and the problem that is written for them.
struct Started {
    Scratch scratch;
    problems::StarterRequest request;
    std::string notes;
    std::optional<problems::Problem> problem;
    problems::Procedure procedure;

    explicit Started(const std::string& knowledge, const std::string& layer = k_solver, std::size_t cpus = 4)
    {
        scratch.write("Examples/Poisson/a.exa4", layer);
        request = {scratch.write("Examples/Poisson/a.settings",
                                 "configName = 'a'  basePathPrefix = './Poisson/'  l4file = '$configName$.exa4'"),
                   scratch.write("Examples/Poisson/a.knowledge", knowledge),
                   scratch.write("Examples/lib/a.platform", "targetOS = 'Linux'"),
                   scratch / "tuning/a.json",
                   {},
                   std::nullopt,
                   cpus};
        write();
    }

    void write()
    {
        const problems::Starter starter = problems::exastencils_starter(request);
        notes = support::join(starter.notes, "\n");
        problem = problems::read_problem(problems::load_definition(scratch.write(request.output, starter.text)));
        procedure = problems::read_procedure(*problem);
    }

    KnowledgeFile file_of(const problems::Configuration& configuration) const
    {
        return with_options(procedure.exastencils->knowledge, problem->space, problem->space.options(configuration));
    }

    std::vector<KnowledgeFile> draws(std::size_t count = 150) const
    {
        support::Random random(1);
        problems::Sampler sampler(problem->space);
        std::vector<KnowledgeFile> files;
        while (files.size() < count) {
            files.push_back(file_of(sampler.draw(random)));
        }
        return files;
    }

    std::string searched() const { return " " + support::join(searched_keys(problem->space), " ") + " "; }

    std::string generator() const
    {
        problems::Assignment values;
        values.set(problems::k_problem_dir, Value("DIR"));
        std::string line;
        for (const problems::Template& word : procedure.stages.at(0).run) {
            line += word.render(values).value_or("?") + " ";
        }
        return line;
    }
};

std::int64_t number(const KnowledgeFile& file, const std::string& key, std::int64_t usual = 1)
{
    return file.get(key).is_none() ? usual : file.get(key).integer();
}

std::int64_t product(const KnowledgeFile& file, const std::string& stem)
{
    return number(file, stem + "x") * number(file, stem + "y") * number(file, stem + "z");
}

std::vector<std::int64_t> cells(const KnowledgeFile& file)
{
    std::vector<std::int64_t> counts;
    for (const char axis : std::string("xyz").substr(0, number(file, "dimensionality", 3))) {
        std::int64_t count = std::int64_t{1} << number(file, "maxLevel", 6);
        for (const std::string stem :
             {"domain_rect_numBlocks_", "domain_rect_numFragsPerBlock_", "domain_fragmentLength_"}) {
            count *= number(file, stem + axis);
        }
        counts.push_back(count);
    }
    return counts;
}

std::int64_t cpus_of(const KnowledgeFile& file)
{
    return product(file, "domain_rect_numBlocks_") *
           (file.get("omp_enabled").truth() ? number(file, "omp_numThreads") : 1);
}

const std::vector<std::string> k_users{
    "",
    "dimensionality = 1 mpi_enabled = false",
    "omp_parallelizeLoopOverDimensions = true poly_optLevel_fine = 3",
    "omp_parallelizeLoopOverDimensions = true poly_optLevel_fine = 1 domain_rect_numFragsPerBlock_x = 2",
    ("dimensionality = 2 minLevel = 3 maxLevel = 8 mpi_enabled = false omp_enabled = true omp_numThreads = 3 "
     "omp_parallelizeLoopOverFragments = false omp_parallelizeLoopOverDimensions = true"),
    "dimensionality = 2 domain_rect_numBlocks_x = 8 domain_rect_numBlocks_y = 8 mpi_numThreads = 64",
    ("domain_rect_numBlocks_x = 3 domain_rect_numFragsPerBlock_y = 5 domain_fragmentLength_z = 4 omp_enabled = true "
     "omp_numThreads = 2 maxLevel = 2"),
    ("dimensionality = 2 poly_optLevel_fine = 3 poly_optLevel_coarse = 2 poly_tileSize_x = 77 opt_unroll = 9 "
     "opt_vectorize = true data_alignFieldPointers = true solver_smoother_coloring = 'RB' solver_cgs = 'Smoother' "
     "solver_smoother_damping = 2 solver_smoother_numPre = 7 omp_enabled = true omp_numThreads = 4")};

} // namespace

TEST_CASE("the baseline of a starter is the user's own configuration where that fits the CPUs")
{
    for (const std::string& knowledge : k_users) {
        for (const std::size_t cpus : {1, 2, 12}) {
            CAPTURE(knowledge, cpus);
            const Started started(knowledge, k_solver, cpus);
            const KnowledgeFile baseline = started.file_of(started.problem->baseline.value());
            const KnowledgeFile& own = started.procedure.exastencils->knowledge;
            const bool fits = cpus_of(own) <= static_cast<std::int64_t>(cpus);
            CHECK(support::contains(started.notes, "so the baseline has") != fits);
            CHECK(cells(baseline) == cells(own));
            for (const auto& [key, value] : own.scalars()) {
                CAPTURE(key);
                CHECK((baseline.get(key) == value ||
                       (!fits && (key.starts_with("omp_") || support::contains(key, "_num") ||
                                  support::contains(key, "Length")))));
            }
        }
    }
}

TEST_CASE("every configuration of a starter keeps the problem size, fits the CPUs and avoids the traps")
{
    for (const std::string& knowledge : k_users) {
        for (const std::int64_t cpus : {1, 2, 12, 128}) {
            CAPTURE(knowledge, cpus);
            const Started started(knowledge, k_solver, cpus);
            const KnowledgeFile& own = started.procedure.exastencils->knowledge;
            for (const KnowledgeFile& file : started.draws(60)) {
                CAPTURE(file.text());
                REQUIRE(cells(file) == cells(own));
                REQUIRE(cpus_of(file) <= cpus);
                REQUIRE(number(file, "minLevel", 0) < number(file, "maxLevel", 6));
                REQUIRE(number(file, "mpi_numThreads") == product(file, "domain_rect_numBlocks_"));
                REQUIRE(number(file, "solver_smoother_numPre") + number(file, "solver_smoother_numPost") > 0);
                REQUIRE(!(file.get("omp_parallelizeLoopOverFragments").truth() &&
                          file.get("omp_parallelizeLoopOverDimensions").truth()));
                REQUIRE((cells(own).size() < 3 || number(file, "poly_optLevel_fine") < 3 ||
                         file.get("poly_performDCE") == Value(false)));
                REQUIRE(file.get("cuda_usePinnedHostMemory") == Value(false));
                REQUIRE(file.get("testing_enabled") == Value(false));
                REQUIRE(file.get("solver_smoother_jacobiType").is_none());
                REQUIRE((file.get("parallel_loops").is_none() && file.get("traded_levels").is_none()));
            }
        }
    }
}

TEST_CASE("polyhedral options are searched only where they take effect and the generator survives them")
{
    for (const std::size_t cpus : {1, 4}) {
        std::size_t serial = 0;
        for (const KnowledgeFile& file : Started("dimensionality = 2", k_solver, cpus).draws(300)) {
            if (number(file, "poly_optLevel_fine", 0) > 0) {
                REQUIRE(file.get("omp_parallelizeLoopOverDimensions") == Value(true));
                REQUIRE(product(file, "domain_rect_numBlocks_") * product(file, "domain_rect_numFragsPerBlock_") == 1);
                serial += file.get("omp_enabled").truth() ? 0 : 1;
            }
        }
        CHECK(serial > 0);
    }
    CHECK_THAT(Started("", k_solver + "omp_enabled = false omp_enabled = true").searched(), !has("poly_"));
}

TEST_CASE("a single patch can be cut for ranks and for threads")
{
    std::set<std::string> seen;
    for (const KnowledgeFile& file : Started("dimensionality = 2").draws()) {
        seen.insert(number(file, "mpi_numThreads") == 4 ? "ranks" : "");
        seen.insert(file.get("omp_parallelizeLoopOverFragments").truth() ? "fragments" : "");
        seen.insert(file.get("omp_parallelizeLoopOverDimensions").truth() ? "dimensions" : "");
    }
    CHECK(seen == std::set<std::string>{"", "dimensions", "fragments", "ranks"});
}

TEST_CASE("a starter searches a key that the layer files set, unless they give it several values")
{
    const Started free("");
    for (const std::string& key : searched_keys(free.problem->space)) {
        CAPTURE(key);
        const Value value = free.draws(1).at(0).get(key);
        const bool is_flag = support::contains(key, "_use") || support::contains(key, "align") ||
                             key.ends_with("Loop") || key.ends_with("interleave");
        const std::string text = !value.is_none() ? value.json().dump() : is_flag ? "true" : "2";
        const Started several("", fmt::format("{0}Knowledge {{ {1} = x {1} = {2} }}", k_solver, key, text));
        CHECK_THAT(several.searched(), !has(" " + key + " "));
        CHECK_THAT(several.notes, has("a.exa4:2") && has(key));
        CHECK(several.draws(5).size() == 5);
    }
    const Started set("solver_smoother_numPre = 1", k_solver + "with { solver_smoother_numPre = 7 } minLevel = 2");
    CHECK(set.searched() == Started("minLevel = 2").searched());
    CHECK(set.file_of(set.problem->baseline.value()).get("solver_smoother_numPre") == Value(7));
    CHECK_THAT(Started("", k_solver + "Knowledge { dimensionality = 2 }").searched(), !has("_z") && !has("DCE"));
}

TEST_CASE("a starter searches only what the program lets it")
{
    const Started by_hand("", "Function Application { }");
    CHECK_THAT(by_hand.searched(), !has("solver_") && !has("domain_") && has("omp_numThreads"));
    CHECK_THAT(by_hand.notes, has("generate solver") && has("wall time") && has("output is compared"));
    CHECK(by_hand.procedure.protocol.output.has_value());
    CHECK((!by_hand.procedure.exastencils->checks_convergence && by_hand.procedure.stages.at(2).metrics.size() == 1));
    const Started timed(
        "", "Function Application { startTimer ( 'solve' ) printAllTimers ( ) communicate u\n"
            "print ( 'Starting residual:', first ) repeat until n >= 9 or r <= 1.0E-7 * first or r <= 1e-12 {"
            "print ( 'Residual after' ) } }");
    CHECK(timed.procedure.exastencils->residual_reduction == 1e-7);
    CHECK(timed.procedure.exastencils->residual_threshold == 1e-12);
    const Started labelled("", "Function Application { print ( 'Time to solve: ', getTotalFromTimer ( 'solve' ) ) }");
    CHECK(labelled.procedure.stages.at(2).metrics.at(0).scale == 0.001);
    CHECK((timed.procedure.exastencils->checks_convergence && timed.procedure.stages.at(2).metrics.empty()));
    for (const char* numbered :
         {"u@6", "u@(0 to 5)", "u@(all but 6)", "u@(coarsest, 3)", "getKnowledge ( 'maxLevel' )"}) {
        CHECK_THAT(Started("", k_solver + numbered).searched(), !has("maxLevel"));
    }
    CHECK_THAT(Started("", k_solver + "u@(finest - 1) u@[1, 0] u@(coarsest + 1 to finest)").searched(),
               has("maxLevel"));
    CHECK_THAT(Started("mpi_enabled = false").searched(), !has("numBlocks") && has("numFragsPerBlock_z"));
    CHECK_THAT(Started("domain_readFromFile = true").searched(), !has("domain_"));
    CHECK_THAT(Started("cuda_enabled = true").searched(), !has("align"));
}

TEST_CASE("a starter switches off what would spoil the user's own runs")
{
    for (const std::string level : {"poly_optLevel_fine = 3", "opt_loopBlocked = true"}) {
        const Started started(level + " solver_smoother_jacobiType = true solver_silent = true testing_enabled = true");
        const KnowledgeFile baseline = started.file_of(started.problem->baseline.value());
        for (const char* key : {"solver_smoother_jacobiType", "solver_silent", "testing_enabled", "poly_performDCE"}) {
            CHECK(baseline.get(key) == Value(false));
        }
        CHECK_THAT(started.notes, has("jacobiType") && has("poly_performDCE"));
    }
    Started started("", k_solver + "testing_enabled = true");
    started.scratch.write(started.request.platform, "targetOS = 'macOS'");
    started.write();
    CHECK_THAT(started.notes, has("macOS"));
    CHECK(started.problem->space.fixed().get("testing_enabled") == Value(false));
}

TEST_CASE("a starter searches the vector instructions that the machine has")
{
    Started started("opt_vectorize = true");
    const auto sets_with = [&](std::vector<std::string> sets) {
        started.request.instruction_sets = std::move(sets);
        started.write();
        std::set<std::string> seen;
        for (const KnowledgeFile& file : started.draws()) {
            seen.insert(file.get("simd_instructionSet").is_none() ? "" : file.get("simd_instructionSet").text());
        }
        return seen;
    };
    CHECK(sets_with({"SSE3", "AVX", "AVX2", "AVX512"}) == std::set<std::string>{"", "AVX", "AVX2", "AVX512"});
    CHECK(sets_with({"NEON"}) == std::set<std::string>{"NEON"});
    CHECK_THAT(started.notes, has("has no AVX"));

    started.scratch.write(started.request.knowledge, "opt_vectorize = false");
    CHECK(sets_with({"SSE3", "AVX", "AVX2", "AVX512"}) == std::set<std::string>{"", "AVX2", "AVX512"});
    CHECK(sets_with({"SSE3", "AVX", "AVX2"}) == std::set<std::string>{"AVX2"});
    CHECK(sets_with({"SSE3", "AVX"}) == std::set<std::string>{""});
}

TEST_CASE("the proxy of a starter has fewer levels, whatever is traded")
{
    Started started("dimensionality = 2", k_solver + "minLevel = 2 maxLevel = 8");
    started.request.proxy_levels = 2;
    started.write();
    started.problem = problems::read_problem(problems::proxies_of(started.problem->definition).at(0).definition);
    for (const KnowledgeFile& file : started.draws()) {
        REQUIRE(cells(file) == std::vector<std::int64_t>{64, 64});
    }
    started.request.proxy_levels = 6;
    CHECK_THROWS_WITH(started.write(), has("two must stay"));
}

TEST_CASE("a starter finds the generator and the directory, and its paths start at the output")
{
    Started started("");
    CHECK_THAT(started.generator(), has("/path/to/ExaStencils"));
    CHECK_THAT(started.notes, has("Compiler.jar"));
    CHECK(fs::equivalent(started.procedure.exastencils->base, started.scratch / "Examples/Poisson"));
    started.scratch.write("Compiler/Compiler.jar", "");
    started.write();
    CHECK_THAT(started.generator(),
               has("java -XX:") && has(" -cp DIR/../Compiler/Compiler.jar:DIR/../Compiler/lib Main case.settings"));

    const fs::path before = fs::current_path();
    fs::current_path(started.scratch.path());
    started.request.generator = {"Examples", "-Dx={y}", "Compiler/*:/opt/lib:Examples", "Main"};
    started.request.settings = "Examples/Poisson/a.settings";
    CHECK_NOTHROW(started.write());
    fs::current_path(before);
    CHECK_THAT(started.generator(), has("Examples -Dx={y} DIR/../Compiler/*:/opt/lib:DIR/../Examples Main "));
}

TEST_CASE("a starter refuses files that the generator would")
{
    for (const char* knowledge :
         {"opt_unroll = '2'", "opt_vectorize = 1", "dimensionality = 4", "a = ", "domain_fragmentLength_x = 0"}) {
        CHECK_THROWS_AS(Started(knowledge), support::InputError);
    }
    Started started("");
    started.request.directory = started.scratch.path();
    CHECK_THROWS_WITH(started.write(), has("a.exa4, which does not exist"));
    std::swap(started.request.settings, started.request.knowledge);
    CHECK_THROWS_WITH(started.write(), has("in that order"));
}

} // namespace lamarck::testing
