#include "evaluator/placement/huge_pages.hpp"
#include "evaluator/placement/places.hpp"
#include "evaluator/plan/launch_settings.hpp"
#include "problems/space/sampler.hpp"
#include "support/random.hpp"
#include "tests/evaluator/bench.hpp"
#include "tests/harness/catch.hpp"

#include <set>

using namespace lamarck;
using namespace lamarck::evaluator;
using namespace lamarck::testing;
using problems::HugePages;
using problems::Policy;

namespace {

std::string places(const Topology& topology, const ThreadLayout& layout)
{
    return format_places(place_threads(topology, layout));
}

/// The command line of a stage with these keys, if `inherited` were the environment.
std::string line_for(const std::string& keys, const Environment& inherited)
{
    const Scratch scratch;
    const Bench bench(scratch, with_stages(R"({"run": ["app"], )" + keys + "}"));
    StagePlan plan{&bench.procedure.stages.front(), {"app"}};
    for (const auto& [name, value] : plan.stage->environment) {
        plan.variables.emplace_back(name, value.render({}));
    }
    add_launch_settings(plan, {}, inherited);
    return plan.command_line();
}

} // namespace

TEST_CASE("policies on 57 cores with four threads each")
{
    const Topology phi = synthetic_topology("package:1 core:57 pu:4");
    CHECK(places(phi, {57, 4, Policy::balanced}) == "{0}:228:1");
    CHECK(places(phi, {19, 3, Policy::scatter}) == "{0}:19:4,{1}:19:4,{2}:19:4");
    CHECK(places(phi, {2, 3, Policy::compact}) == "{0},{1},{2},{4},{5},{6}");
    for (const std::size_t cores : {19, 38, 57}) {
        for (const std::size_t threads : {2, 3, 4}) {
            const auto cpus = place_threads(phi, {cores, threads, Policy::scatter});
            CHECK(std::set(cpus.begin(), cpus.end()).size() == cores * threads);
        }
    }
    CHECK_THROWS_WITH(places(phi, {58, 1}), has("58 cores") && has("only 57"));
    CHECK_THROWS_WITH(places(phi, {std::nullopt, 5}), has("5 threads"));
}

TEST_CASE("of several kinds of core, the fast ones are taken first")
{
    Topology hybrid = synthetic_topology("package:1 core:6 pu:1");
    hybrid.fast_cores = {hybrid.cores()[4], hybrid.cores()[5]};
    for (const Policy policy : {Policy::compact, Policy::balanced, Policy::scatter}) {
        const auto cpus = place_threads(hybrid, {2, 1, policy});
        CHECK(std::set(cpus.begin(), cpus.end()) == std::set<unsigned>{4, 5});
    }
}

TEST_CASE("policies on several sockets, shared caches and the system's own numbering")
{
    const Topology two = synthetic_topology("package:2 core:4 pu:2");
    CHECK(places(two, {2, 2, Policy::compact}) == "{0}:4:1");
    CHECK(places(two, {2, 2, Policy::balanced}) == "{0},{1},{8},{9}");
    CHECK(places(two, {2, 2, Policy::scatter}) == "{0},{8},{1},{9}");
    CHECK(places(two, {3, 1, Policy::balanced}) == "{0},{2},{8}");
    CHECK(places(synthetic_topology("package:1 l3:2 core:4 pu:1"), {2, 1, Policy::balanced}) == "{0},{4}");
    CHECK(places(synthetic_topology("core:2 pu:2(indexes=0,2,1,3)"), {}) == "{0},{2},{1},{3}");
    CHECK_THROWS_WITH(synthetic_topology("cores please"), has("describes no machine"));
}

TEST_CASE("cores with too few threads are passed over")
{
    const Topology uneven{{}, {Topology{{0}}, Topology{{2, 3}}, Topology{{4, 5}}}};
    CHECK(places(uneven, {std::nullopt, std::nullopt, Policy::scatter}) == "{0},{2},{4},{3},{5}");
    CHECK(places(uneven, {1, 2, Policy::compact}) == "{2},{3}");
    CHECK_THROWS_WITH(places(uneven, {3, 2}), has("only 2"));
}

TEST_CASE("inherited variables are unset only where they could override the stage's")
{
    const Environment inherited{"KMP_AFFINITY=compact", "OMP_STACKSIZE=1G", "OMP_NUM_THREADS=9", "COMP_WORDS=x"};
    CHECK(line_for(R"("env": {"A": "1"})", inherited) == "A=1 app");
    CHECK(line_for(R"("env": {"OMP_NUM_THREADS": "2"})", inherited) == "env -u KMP_AFFINITY OMP_NUM_THREADS=2 app");
    CHECK(line_for(R"("placement": {"policy": "none"})", inherited) == "env -u KMP_AFFINITY -u OMP_NUM_THREADS app");
    CHECK_THAT(line_for(R"("env": {"GOMP_STACKSIZE": "9"})", inherited), has("-u OMP_STACKSIZE"));
}

TEST_CASE("huge pages keep other tunables, and are not promised where there are none")
{
    CHECK(with_huge_pages("a=1:glibc.malloc.hugetlb=2:b=2", HugePages::transparent) ==
          "a=1:b=2:glibc.malloc.hugetlb=1");
    CHECK(line_for(R"("huge_pages": false)", {"GLIBC_TUNABLES=glibc.malloc.hugetlb=1:a=1"}) ==
          "GLIBC_TUNABLES=a=1 app");
    CHECK(line_for(R"("huge_pages": false)", {}) == "app");

    const Scratch root;
    root.write("sys/kernel/mm/transparent_hugepage/enabled", "always madvise [never]\n");
    root.write("proc/sys/vm/nr_hugepages", "0\n");
    HugePageSupport machine = find_huge_page_support(root.path());
    machine.has_tunable = true;
    CHECK_THAT(machine.obstacle(HugePages::transparent), has("switched off"));
    CHECK_THAT(machine.obstacle(HugePages::reserved), has("nr_hugepages"));
    CHECK(machine.obstacle(HugePages::off).empty());
}

TEST_CASE("a placement that cannot be is refused, or fails with the reason")
{
    CHECK_THROWS_WITH(line_for(R"("placement": {"policy": "scater"})", {}), has("did you mean 'scatter'"));
    CHECK_THROWS_WITH(line_for(R"("placement": {"cores": 0})", {}), has("placement.cores"));
    CHECK_THROWS_WITH(line_for(R"("placement": {}, "env": {"KMP_AFFINITY": "none"})", {}), has("contradict"));
    CHECK_THROWS_WITH(line_for(R"("launcher": "ssh host")", {}), has("exec"));

    const Scratch scratch;
    const auto outcome = Bench(scratch, with_stages(R"({"run": ["true"], "placement": {"cores": 99999}})")).evaluate();
    CHECK(outcome.status == problems::Status::run_failed);
    CHECK_THAT(outcome.log, has("99999 cores"));
}

TEST_CASE("arguments, variables and the folder pass through a launcher unchanged")
{
    const Scratch scratch;
    // Like ssh: a login elsewhere, which joins its arguments for a shell.
    scratch.script("ssh", R"(shift; test -z "$V" || exit 9; cd /; exec env -i KMP_AFFINITY=x /bin/sh -c "$*")");
    scratch.script("pre fix", R"(test -z "$V" || exit 9; KMP_AFFINITY=x exec "$@")");
    scratch.script("a=b", R"(printf '[%s]' "$@" "$V" "$KMP_AFFINITY" > seen)");
    const std::string text = R"(it's $(a) `b` ; * \ "c")";
    const std::string launcher = GENERATE(R"(["{problem_dir}/ssh", "far"])", R"({"exec": ["{problem_dir}/pre fix"]})");
    const std::string command =
        GENERATE(R"("run": ["{problem_dir}/a=b", "{v}", ""])", R"("shell": "{problem_dir}/a=b {v} ''")");
    Bench bench(scratch, with_stages("{" + command + R"(, "env": {"V": "{v}", "OMP_NUM_THREADS": 1}, "launcher": )" +
                                         launcher + "}",
                                     R"("fixed": {"v": )" + support::Json(text).dump() + "}, "));
    REQUIRE(bench.evaluate().is_ok());
    CHECK(bench.read("seen") == "[" + text + "][][" + text + "][]");
}

TEST_CASE("the Xeon Phi problem has 80 builds and 36 ways to run each")
{
    const Scratch scratch;
    const Bench bench(
        scratch, problems::read_problem(problems::load_definition(source_folder() / "examples/xeon-phi/problem.json")));
    problems::Sampler sampler(bench.problem.space);
    support::Random random(1);
    std::set<std::string> builds;
    std::set<std::string> runs;
    for (int draw = 0; draw < 2000; ++draw) {
        const problems::Assignment values = template_values(bench.problem, sampler.draw(random), scratch.path());
        builds.insert(plan_stage(bench.procedure.stages.front(), values).command_line());
        runs.insert(plan_stage(bench.procedure.stages.back(), values).command_line());
    }
    CHECK(builds.size() == 80);
    CHECK(runs.size() == 36);
}
