#include "problems/space/sampler.hpp"
#include "results/writer.hpp"
#include "support/files.hpp"
#include "support/random.hpp"
#include "support/text.hpp"
#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

#include <cstdlib>

#include <fmt/core.h>
#include <sched.h>

using namespace lamarck;
using namespace lamarck::testing;

namespace {

bool in_shell(const Scratch& scratch, const std::string& line)
{
    return std::system(fmt::format("cd {} && {}", support::shell_quote(scratch.path().native()), line).c_str()) == 0;
}

/// The first of that kind, or null.
support::Json finding(const support::Json& json, const std::string& kind)
{
    for (const support::JsonField& one : support::JsonField(json).list_of("findings")) {
        if (one.at("kind").text() == kind) {
            return one.json();
        }
    }
    return {};
}

/// Of its 40 tasks, x are slow.
std::string problem_with_metric(const Scratch& scratch, const std::string& metric)
{
    scratch.script("work", R"(echo type,duration > t.csv
        for i in $(seq 40); do echo a,$((i <= $1 ? 30 : 10 + i % 3)); done >> t.csv; [ $1 != 5 ] || printf a >> t.csv)");
    return R"({"parameters": {"x": [3, 1, 5, 7]}, "deterministic": true, "objective": {"minimize": "slow"},
               "stages": [{"run": ["{problem_dir}/work", "{x}"], "metrics": {"slow": )" +
           metric + "}}]}";
}

/// Four nodes take turns, and n2 is slow in one run of each of its trials. The first trial has a single run.
void store_runs(const Scratch& scratch, int runs)
{
    const problems::Problem problem = scratch.problem(R"({"name": "p", "parameters": {"x": {"range": [1, 100000]}},
                                                          "objective": {"maximize": "rate"}})");
    results::Writer writer(scratch / "lamarck.db");
    const results::SearchKey search =
        writer.add_search({.revision = writer.revision_for("p", {}).key, .definition = problem.definition});
    problems::Sampler sampler(problem.space);
    support::Random random(1);
    results::Transaction transaction = writer.begin();
    for (int trial = 0; trial < 120; ++trial) {
        problems::Outcome outcome{.run_seconds = 1, .node = fmt::format("n{}", trial % 4)};
        const double usual = trial % 4 == 0 ? 50 : 1 + random.unit();
        for (int sample = 0; sample < (trial == 0 ? 1 : runs); ++sample) {
            const double spike = trial % 4 == 2 && sample == trial % 3 ? 2 + random.unit() : 1;
            const double time = usual * spike * (1 + 0.02 * random.unit());
            outcome.samples.push_back({{"time", time}, {"rate", 100 / time}});
        }
        const problems::Configuration configuration = sampler.draw(random);
        const results::Entry entry{search, problem, configuration, outcome, 0, 5.0 * trial + 5};
        // The second is a copy of the first, for which nothing ran.
        writer.add_trial(entry, std::nullopt, writer.add_trial(entry, std::nullopt));
    }
    transaction.commit();
}

} // namespace

TEST_CASE("anomalies finds the uneven GPUs, their warm-up and the second mode in a real trace", "[anomalies]")
{
    const auto folder = reference_data("samples/traces");
    if (!folder) {
        return;
    }
    const Scratch scratch;
    std::filesystem::create_directory_symlink(*folder, scratch / "traces");
    const support::Json lu = succeed(scratch, "anomalies traces/lu_gpu.worker_state.csv.gz --json").json();
    CHECK(at(finding(lu, "resource"), "resources") == R"(["1_CUDA0_0"])");
    CHECK(at(finding(lu, "resource"), "inside") == R"({"tasks":202,"anomalies":26})");
    CHECK(at(finding(lu, "resource"), "outside") == R"({"tasks":177,"anomalies":8})");
    CHECK(at(lu, "resources.29.name") == "1_CUDA0_0");
    CHECK(std::stod(at(lu, "resources.29.p")) == Approx(0.006).margin(0.0005));
    CHECK_FALSE(finding(lu, "warm_up").is_null());
    CHECK(at(finding(lu, "modes"), "type") == "dgemm");
    CHECK(at(finding(lu, "modes"), "modes.0.tasks") == "30");
    CHECK(std::stod(at(finding(lu, "modes"), "modes.0.median")) == Approx(0.07).margin(0.005));

    CHECK(succeed(scratch, "anomalies traces/cholesky_cpu.paje.gz --json")
              .out.starts_with(R"({"tasks":220,"anomalies":9,)"));
    CHECK_THAT(succeed(scratch, "anomalies traces/qr_cpu.tasks.csv.gz").out, has("Run again with --work GFlop"));
}

TEST_CASE("anomalies finds a helper thread that really shares one worker's core", "[anomalies]")
{
    cpu_set_t allowed;
    if (::sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) < 2) {
        WARN("skipped: it needs two cores");
        return;
    }
    const Scratch scratch;
    const std::string source = support::shell_quote((source_folder() / "examples/tasks/tasks.c").native());
    REQUIRE(in_shell(scratch, "cc -O2 -pthread -o tasks " + source));
    // Whatever else runs on this machine may disturb the other core as much for a moment.
    support::Json found;
    for (int attempt = 0; attempt < 3 && (found.is_null() || at(found, "resources") != R"(["worker 1"])"); ++attempt) {
        REQUIRE(in_shell(scratch, "./tasks 100"));
        found = finding(succeed(scratch, "anomalies trace.csv --json").json(), "resource");
    }
    REQUIRE_FALSE(found.is_null());
    CHECK(at(found, "resources") == R"(["worker 1"])");
    CHECK_THAT(at(found, "advice"), has("Pin helper threads"));
}

TEST_CASE("anomalies reads gzip data up to a cut, and refuses what does not fit", "[anomalies]")
{
    const Scratch scratch;
    REQUIRE(in_shell(scratch, "(echo type,start,end; seq 20000 | sed 's/.*/a,&,&.5/') | gzip > whole && "
                              "head -c 40000 whole > cut"));
    const ProgramResult cut = succeed(scratch, "anomalies cut --json --html page.html");
    CHECK_THAT(cut.err, has("Warning: cut: the trace is cut short at line"));
    CHECK(std::stoi(at(cut.json(), "tasks")) > 5000);
    CHECK(at(cut.json(), "anomalies") == "0");
    CHECK(at(cut.json(), "cut_short") == "true");
    CHECK_THAT(scratch.read("page.html"), has("is cut short"));
    for (const auto& [arguments, words] :
         std::map<std::string, std::string>{{"missing", "missing: cannot be read"},
                                            {"", "lamarck.db"},
                                            {"whole --html whole", "would replace"},
                                            {"whole --metric time", "--metric does not apply to whole"},
                                            {"whole --rule q4", "'q4' is neither a rule"},
                                            {"whole --column typ=a", "did you mean 'type'"},
                                            {"whole --work flops", "no column of work 'flops'"}}) {
        const ProgramResult ended = run(scratch, "anomalies " + arguments);
        CHECK(ended.status == 2);
        CHECK_THAT(ended.err, has(words));
    }
}

TEST_CASE("anomalies finds the noisy node in a database, and takes no slow configuration for one", "[anomalies]")
{
    const Scratch scratch;
    store_runs(scratch, 4);
    const std::string metric = GENERATE("time", "rate");
    const ProgramResult ended = succeed(scratch, "anomalies --json --html page.html --metric " + metric);
    CHECK(at(ended.json(), "tasks") == "476");
    CHECK(at(ended.json(), "anomalies") == "30");
    CHECK(at(ended.json(), "findings.0.resources") == R"(["n2"])");
    CHECK(support::JsonField(ended.json()).list_of("findings").size() == 1);
    CHECK_THAT(ended.err, has("left out 1 run"));
    CHECK(succeed(scratch, "anomalies lamarck.db --json --metric " + metric).out == ended.out);
    CHECK_THAT(run(scratch, "anomalies --metric tmie").err, has("did you mean 'time'"));
}

TEST_CASE("anomalies gives no all-clear for runs that it cannot compare", "[anomalies]")
{
    const Scratch scratch;
    store_runs(scratch, 1);
    const ProgramResult ended = run(scratch, "anomalies");
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has("no run can be judged"));
}

TEST_CASE("the sentences of anomalies claim no more than their figures show", "[anomalies]")
{
    const Scratch scratch;
    // One of three types is always slow on one of two cores, which leaves that core's median as it is.
    std::string rows = "type,core,duration,work\n";
    for (int task = 0; task < 600; ++task) {
        rows += fmt::format("t{},{},{},1\n", task % 3, task % 2, task % 6 == 3 ? 20 : 10);
    }
    scratch.write("t.csv", rows);
    CHECK_THAT(at(finding(succeed(scratch, "anomalies t.csv --json").json(), "resource"), "evidence"),
               has("1.26 times as long") && has("on average"));
    CHECK_THAT(succeed(scratch, "anomalies t.csv --work work").out, has("No type") && !has("after allowing"));
}

TEST_CASE("a search minimises the number of anomalies in the trace that its stage writes", "[anomalies]")
{
    const Scratch scratch;
    scratch.write("p.json", problem_with_metric(scratch, R"({"anomalies": "t.csv"})"));
    succeed(scratch, "tune p.json --budget 4");
    CHECK(exported(scratch).size() == 4);
    for (const auto& row : exported(scratch)) {
        CHECK(row.at("status") == (row.at("x") == "5" ? "run_failed" : "ok"));
        CHECK((row.at("x") == "5" || std::stod(row.at("slow")) == std::stod(row.at("x"))));
    }
    CHECK(at(succeed(scratch, "best --json").json(), "config.x") == "1");

    scratch.write("p.json", problem_with_metric(scratch, R"({"anomalies": "t.csv", "rule": "4 * median"})"));
    CHECK_THAT(succeed(scratch, "check p.json --try --config x=7").out, has("slow 0"));
    scratch.write("p.json", problem_with_metric(scratch, R"({"anomalies": "t.csv", "rule": "q5"})"));
    CHECK_THAT(run(scratch, "check p.json").err, has("p.json:2: stages"));
}
