#include "evaluator/exastencils/generator_log.hpp"
#include "evaluator/exastencils/solver_log.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/evaluator/bench.hpp"
#include "tests/harness/catch.hpp"

#include <map>

namespace lamarck::testing {
namespace fs = std::filesystem;
using problems::Status;
using problems::Value;
using support::Json;
namespace {

/// Stands in for the generator. It plays the recording in $1, and leaves a Makefile and a program that do the same.
/// A check gets only what was printed before the real one would have stopped.
constexpr std::string_view k_player = R"sh(
stage() {
    code=$(cat "$1/$2.exit") || exit 1
    cat "$1/$2.stdout"; cat "$1/$2.stderr" >&2
    if [ $code = 143 ]; then sleep 600; fi
    exit $code
}
[ "$2" = program ] && { cp "$1"/*.csv "$1"/*.json . 2> /dev/null; stage "$1" program; }
[ "$2" = make ] && { cp program exastencils; stage "$1" make; }
if grep -q 'cancelIfOutFolderExists = true' "$2" && grep -qE '^(0|143)$' "$1/generator.exit"; then
    grep '^WARN:' "$1/generator.stdout"
    cat "$1/../check_only/generator.stderr" >&2
    exit 1
fi
printf '#!/bin/sh\nexec "%s" "%s" program\n' "$0" "$1" > generated/program
chmod +x generated/program
printf 'all:\n\t@"%s" "%s" make\n' "$0" "$1" > generated/Makefile
stage "$1" generator)sh";

struct Replay {
    Scratch scratch;
    std::unique_ptr<Bench> bench;

    /// `block` overrides members of the `exastencils` block.
    explicit Replay(const fs::path& recording, const std::string& parameters = R"({"_idle": [1]})",
                    const std::string& block = "{}")
    {
        // A file that lamarck itself refuses is replaced, so that the generator's refusal is played.
        const bool is_malformed = recording.filename() == "syntax_error";
        Json members = Json::object(
            {{"generator", Json::Array{scratch.script("play", k_player).native(), recording.native()}},
             {"settings", (recording / "case.settings").native()},
             {"knowledge", (is_malformed ? scratch.write("empty", "") : recording / "case.knowledge").native()},
             {"platform", (recording / "case.platform").native()},
             {"directory", recording.native()},
             {"mpiexec", Json::Array{"sh", "-c", "echo {ranks} > ranks; exec $0"}}});
        const Json more = support::parse_json(block, "block");
        for (const auto& [key, value] : *more.as<Json::Object>()) {
            members.set(key, value);
        }
        bench = std::make_unique<Bench>(scratch, R"({"parameters": )" + parameters + R"(, "exastencils": )" +
                                                     members.dump() + "}");
    }
};

struct Failed {
    Status status;
    std::string stage;
    std::string message;
};

/// The recordings that are not listed here are good runs.
const std::map<std::string, Failed> k_failures{
    {"check_only", {Status::build_failed, "generate", "already exists"}},
    {"default_logging", {Status::build_failed, "make", ""}}, // It was only generated.
    {"diverges", {Status::wrong_output, "run", "diverged"}},
    {"fail_on_constraint", {Status::build_failed, "precheck", "Exit on constraint"}},
    {"generator_stalls_poly3_3d", {Status::timeout, "", "time limit"}},
    {"jacobi_stagnates_2d", {Status::wrong_output, "run", "stalled"}},
    {"jacobi_stagnates_3d_openmp", {Status::wrong_output, "run", "stalled"}},
    {"mpi_wrong_rank_count", {Status::run_failed, "run", "exit status 1"}},
    {"reject_blocks_without_mpi", {Status::build_failed, "precheck", "must use MPI"}},
    {"reject_late_bad_coloring", {Status::build_failed, "", "Unsupported coloring scheme 8-way"}},
    {"reject_min_above_max", {Status::build_failed, "", "NoSuchElementException"}},
    {"reject_zero_threads", {Status::build_failed, "precheck", "/ by zero"}},
    {"syntax_error", {Status::build_failed, "precheck", "parse failure"}},
    {"testing_enabled", {Status::run_failed, "run", "testing_enabled = false"}},
    {"wrong_type_int_for_bool", {Status::build_failed, "precheck", "opt_vectorize to 1 but data types"}},
    {"wrong_type_real_for_int", {Status::build_failed, "precheck", "opt_unroll to 2.0 but data types"}},
    {"wrong_type_string_for_int", {Status::build_failed, "precheck", "opt_unroll to 2 but data types"}}};

std::string recorded(const fs::path& file)
{
    return support::read_file(file, 1U << 20U);
}

evaluator::GeneratorLog log_of(const fs::path& recording)
{
    return evaluator::read_generator_log(recorded(recording / "generator.stdout"),
                                         recorded(recording / "generator.stderr"));
}

} // namespace

TEST_CASE("every recorded run comes out as it should")
{
    const auto samples = reference_data("samples/exastencils");
    for (const fs::path& file : samples ? support::glob(*samples / "*/generator.exit") : std::vector<fs::path>()) {
        const fs::path recording = file.parent_path();
        CAPTURE(recording);
        const bool stalls = recorded(file).starts_with("143");
        const Replay replay(recording, R"({"_idle": [1]})", stalls ? R"({"generate": {"timeout": 1}})" : "{}");
        const problems::Outcome outcome = replay.bench->evaluate();
        if (const auto failure = k_failures.find(recording.filename()); failure != k_failures.end()) {
            CHECK(outcome.status == failure->second.status);
            CHECK_THAT(outcome.stage, has(failure->second.stage));
            CHECK_THAT(outcome.message, has(failure->second.message));
            continue;
        }
        CAPTURE(outcome.message);
        REQUIRE(outcome.is_ok());
        const double milliseconds = std::stod(support::split_words(recorded(recording / "program.stdout")).back());
        CHECK(outcome.samples.at(0).at("time") == Approx(milliseconds / 1000));
        CHECK(outcome.samples.at(0).at("reduction") <= 1e-8);
        CHECK(outcome.repairs.get("timer_syncDevice") == Value(false));
        CHECK(outcome.identity.has_value());
        const fs::path ranks = replay.bench->folder / "generated/ranks";
        CHECK((fs::exists(ranks) ? recorded(ranks) : "") == (recording.filename() == "valid_mpi" ? "2\n" : ""));
    }
}

TEST_CASE("every recorded check is read as accepted or refused, with each of its repairs")
{
    const auto samples = reference_data("samples/exastencils");
    if (!samples) {
        return;
    }
    const std::vector<fs::path> probes = support::glob(*samples / "grammar_probes/*/generator.exit");
    CHECK(probes.size() >= 40);
    for (const fs::path& file : probes) {
        CAPTURE(file);
        const evaluator::GeneratorLog log = log_of(file.parent_path());
        CHECK(log.passed_check == support::contains(recorded(file.parent_path() / "generator.stderr"), "Output path"));
        CHECK((!log.error.empty() && !log.error.starts_with("Exception in")));
    }
    CHECK_THAT(log_of(*samples / "grammar_probes/changed_twice").repairs.str(),
               has("poly_optLevel_coarse=1") && has("timer_type=UNIX_TIME") && has("poly_optLevel_fine=3"));
    CHECK(log_of(*samples / "grammar_probes/threads_without_openmp").repairs.get("omp_numThreads") == Value(1));
    CHECK(log_of(*samples / "grammar_probes/strict_clean").repairs.empty());
    CHECK(log_of(*samples / "grammar_probes/derived_key").undefined_keys == std::vector<std::string>{"numLevels"});
    CHECK(log_of(*samples / "check_only").repairs.get("configName").is_none());
    CHECK(log_of(*samples / "repair_domain").repairs.get("domain_numFragmentsPerBlock") == Value(4));
    CHECK(log_of(*samples / "repair_openmp").repairs.get("mpi_numThreads") == Value(1));
    CHECK(log_of(*samples / "repair_alignment_and_poly").repairs.get("data_alignFieldPointers") == Value(false));
}

TEST_CASE("the recorded traps stop a search before it starts")
{
    const auto samples = reference_data("samples/exastencils");
    if (!samples) {
        return;
    }
    const Replay replay(*samples / "unknown_key", R"({"l3tmp_numPre": [1], "Opt_unroll": [2]})");
    CHECK_THROWS_WITH(replay.bench->evaluate(), has("solver_smoother_numPre") && has("letter case") && !has("sisc"));
    CHECK(Replay(*samples / "unknown_key", R"({"l3tmp_numPre": {"values": [1], "virtual": true}})")
              .bench->evaluate()
              .is_ok());
}

TEST_CASE("recorded timers can be chosen, or read from the program's files")
{
    const auto samples = reference_data("samples/exastencils");
    if (!samples) {
        return;
    }
    const auto evaluate = [&](const std::string& block) {
        return Replay(*samples / "timer_files", R"({"_idle": [1]})", block).bench->evaluate();
    };
    const auto outcome = evaluate(R"({"timer": "init", "precheck": false, "run": {"metrics": {
        "a": {"csv": "timings.csv", "column": 2, "row": "solve"}, "b": {"json": "result.json", "key": "solve_ms"}}}})");
    const problems::Metrics& sample = outcome.samples.at(0);
    CHECK(sample.at("time") == 1.30644e-4);
    CHECK((sample.at("a") == 2.40307 && sample.at("b") == 2.40307 && sample.at("iterations") == 11));
    CHECK_THAT(evaluate(R"({"timer": "other"})").message, has("one of: init, solve"));
    CHECK(evaluate(R"({"residual_reduction": 1e-12})").status == Status::wrong_output);
}

TEST_CASE("notices of the JVM are not taken for the generator's error")
{
    for (const std::string notice : {"Picked up JAVA_TOOL_OPTIONS: -XX:+ExitOnOutOfMemoryError\n",
                                     "OpenJDK 64-Bit Server VM warning: Ignoring option ErrorFile\n", ""}) {
        const std::string err = notice + "Exception in thread \"main\" a.LoggerError: ERROR: no good\n\tat b\n";
        CHECK(evaluator::read_generator_log("", err).error == "no good");
        CHECK(evaluator::read_generator_log("", notice).error.empty());
    }
}

TEST_CASE("timers of a level and of the 2016 generator are read")
{
    const auto log = evaluator::read_solver_log("Mean mean total time for Timer cycle at level 3:   2.5e+03\n"
                                                "Mean mean total time for Timer solve: 12\r\n");
    CHECK(log.timers == std::map<std::string, double>{{"cycle_3", 2.5}, {"solve", 0.012}});
}

} // namespace lamarck::testing
