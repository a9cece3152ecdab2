#include "evaluator/problem/build_tiers.hpp"
#include "ga/sweep/sweep_order.hpp"
#include "problems/file/problem_file.hpp"
#include "search/campaign/sweep.hpp"
#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

#include <csignal>
#include <set>

using namespace lamarck;
using namespace lamarck::testing;

namespace {

/// Three builds with four runs each. The fifth run waits while the file `.ccache/hold` exists.
void write_swept(const Scratch& scratch, const std::string& name = "p", const std::string& more = "")
{
    scratch.script("build.sh", "echo $1 >> \"$2/builds\"; echo $1 > app");
    scratch.script("run.sh",
                   "echo $(cat app) $1 >> \"$2/calls\"\n"
                   "while [ -e \"$2/.ccache/hold\" ] && [ $(wc -l < \"$2/calls\") = 5 ]; do sleep 0.01; done\n"
                   "echo took $(( $(cat app) + $1 ))");
    scratch.write(name + ".json", R"j({"parameters": {"threads": [1, 2, 3, 4], "opt": [1, 2, 3]},
        "derived": {"level": "10 * opt"}, "repetitions": 1, "warmup": 0, )j" +
                                      more + R"j("stages": [
        {"name": "build", "run": ["{problem_dir}/build.sh", "{level}", "{problem_dir}"], "produces": "app"},
        {"name": "run", "run": ["{problem_dir}/run.sh", "{threads}", "{problem_dir}"],
         "metrics": {"time": {"regex": "took (\\S+)"}}}]})j");
}

std::set<std::string> swept_configurations(const Scratch& scratch, const std::string& name)
{
    std::set<std::string> all;
    for (const auto& row : exported(scratch, "--problem " + name)) {
        all.insert(row.at("opt") + " " + row.at("threads"));
    }
    return all;
}

} // namespace

TEST_CASE("a sweep runs everything once, build by build, and a second one has nothing to do", "[sweep]")
{
    const Scratch scratch;
    write_swept(scratch);
    const ProgramResult ended = succeed(scratch, "sweep p.json --json");
    CHECK(at(ended.json(), "ended") == "swept");
    CHECK(at(ended.json(), "config") == R"({"threads":1,"opt":1})");
    CHECK_THAT(ended.err, has("[1/12"));
    Words calls = lines_of(scratch, "calls");
    // The first two are also observed, each in a run of its own.
    CHECK(calls.size() == 14);
    calls.erase(std::unique(calls.begin(), calls.end()), calls.end());
    REQUIRE(calls.size() == 12);
    CHECK(std::set(calls.begin(), calls.end()).size() == 12);
    for (std::size_t call = 0; call < calls.size(); ++call) {
        CHECK(calls[call].substr(0, 2) == calls[call - call % 4].substr(0, 2));
    }
    CHECK(lines_of(scratch, "builds").size() == 3);
    CHECK_THAT(succeed(scratch, "sweep p.json").out, has("the sweep is complete: 0 trials"));
}

TEST_CASE("a sweep measures a slow run to its end", "[sweep]")
{
    const Scratch scratch;
    scratch.write("p.json", R"({"parameters": {"s": [0, 2.5]}, "baseline": {"s": 0}, "repetitions": 1, "warmup": 0,
                                "stages": [{"run": ["sleep", "{s}"]}]})");
    succeed(scratch, "sweep p.json");
    CHECK(at(succeed(scratch, "best --json").json(), "statuses") == R"({"ok":2})");
}

TEST_CASE("a killed sweep goes on where it stood", "[sweep]")
{
    const Scratch scratch;
    write_swept(scratch, "p", R"("deterministic": true, )");
    scratch.write(".ccache/hold", "");
    {
        Program program(scratch, {"sweep", "p.json", "--sample", "9"});
        REQUIRE(eventually([&] { return lines_of(scratch, "calls").size() == 5; }));
        program.signal(SIGKILL);
        program.wait();
    }
    std::filesystem::remove(scratch / ".ccache/hold");
    succeed(scratch, GENERATE("resume", "sweep p.json --sample 9"));
    CHECK(lines_of(scratch, "calls").size() == 10);
    succeed(scratch, "sweep p.json --sample 9 --db whole.db");
    CHECK(exported(scratch) == exported(scratch, "--db whole.db"));
}

TEST_CASE("related problems share a sample whatever is stored, and a larger one extends it", "[sweep]")
{
    const Scratch scratch;
    write_swept(scratch, "p");
    write_swept(scratch, "q");
    succeed(scratch, "sweep p.json --sample 3");
    CHECK(at(succeed(scratch, "sweep p.json --sample 7 --json").json(), "run.trials") == "4");
    succeed(scratch, "sweep q.json --sample 7 --jobs 2");
    CHECK(swept_configurations(scratch, "p") == swept_configurations(scratch, "q"));
    CHECK(swept_configurations(scratch, "p").size() == 7);
}

TEST_CASE("a sweep that cannot be made leaves nothing behind", "[sweep]")
{
    const Scratch scratch;
    scratch.write("p.json", R"({"parameters": {"n": {"range": [1, 1000000]}},
                                "stages": [{"name": "run", "run": ["true", "{n}"]}]})");
    const ProgramResult ended = run(scratch, "sweep p.json");
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has("p.json") && has("1,000,000") && has("--sample N"));
    CHECK_FALSE(std::filesystem::exists(scratch / "lamarck.db"));
    CHECK_FALSE(std::filesystem::exists(scratch / "lamarck-work"));
}

TEST_CASE("a sweep of the Xeon Phi space meets its 80 builds one after the other", "[sweep]")
{
    evaluator::ResolvedProblem resolved{
        problems::read_problem(problems::load_definition(source_folder() / "examples/xeon-phi/problem.json"))};
    resolved.procedure = problems::read_procedure(resolved.problem);
    ga::SweepOrder order(resolved.problem, {.tiers = evaluator::build_tiers(resolved)});
    ga::History history;
    std::vector<std::vector<problems::Gene>> builds;
    while (const auto configuration = order.next(history)) {
        history.add(*configuration, false);
        builds.emplace_back(configuration->genes.begin(), configuration->genes.begin() + 5);
    }
    CHECK(builds.size() == 2880);
    CHECK(std::unique(builds.begin(), builds.end()) - builds.begin() == 80);
}
