#include "evaluator/meters/availability.hpp"
#include "evaluator/meters/event_names.hpp"
#include "evaluator/meters/events.hpp"
#include "evaluator/meters/rapl.hpp"
#include "evaluator/meters/trace.hpp"
#include "support/error.hpp"
#include "tests/evaluator/bench.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/sysfs.hpp"

#include <csignal>

namespace lamarck::testing {
using problems::Outcome;
using problems::Status;
namespace {

std::string scripted(const Scratch& scratch, const std::string& script, const std::string& metrics)
{
    scratch.script("work", script);
    return with_stages(R"({"name": "work", "run": ["{problem_dir}/work"], "metrics": {)" + metrics + "}}",
                       R"("deterministic": true, )");
}

problems::Metrics sample_of(const Outcome& outcome)
{
    INFO(outcome.message << outcome.log);
    REQUIRE(outcome.is_ok());
    return outcome.samples.at(0);
}

/// What is said before the search; empty if the problem can be measured.
std::string refusal(const Scratch& scratch, const std::string& json)
{
    try {
        const Bench bench(scratch, json);
        evaluator::require_meters(bench.problem, bench.procedure);
        return "";
    } catch (const support::InputError& error) {
        return error.what();
    }
}

bool can_count()
{
    const Scratch scratch;
    const std::string reason = refusal(scratch, scripted(scratch, "", R"("n": {"perf": "page-faults"})"));
    if (!reason.empty()) {
        CHECK_THAT(reason, has("cannot count"));
        WARN("skipped: " << reason);
    }
    return reason.empty();
}

const std::string k_fill_40m = "dd if=/dev/zero of=/dev/null bs=40M count=1";
constexpr double k_mebibyte = 1 << 20;

} // namespace

TEST_CASE("CPU time and peak memory include orphans, and nothing of an earlier run")
{
    const Scratch scratch;
    const std::string orphan = "( (" + k_fill_40m + R"(
        i=0; while [ $i -lt 100000 ]; do i=$((i + 1)); done; touch done) & )
        until [ -e done ]; do sleep 0.2; done)";
    Bench bench(scratch, scripted(scratch, orphan, R"("cpu": "cpu_time", "user": "user_time", "system": "system_time",
                                                      "mib": {"usage": "peak_memory", "scale": 9.5367431640625e-7})"));
    const auto busy = sample_of(bench.evaluate());
    CHECK(busy.at("user") > 0.02);
    CHECK(busy.at("cpu") == Approx(busy.at("user") + busy.at("system")));
    CHECK(busy.at("mib") > 40);

    scratch.script("work", "head -c 30000000 /dev/zero");
    sample_of(bench.evaluate());
    scratch.script("work", "");
    const auto idle = sample_of(bench.evaluate());
    CHECK(idle.at("cpu") < busy.at("cpu"));
    CHECK(idle.at("mib") > 0);
#ifndef LAMARCK_SANITIZED
    // Until its exec, a child has the pages of its supervisor, which under the sanitizers are 50 MB.
    CHECK(busy.at("mib") < 60);
    CHECK(idle.at("mib") < 4);
#endif

    std::filesystem::remove(scratch / "work");
    CHECK_THAT(bench.evaluate().message, has("cannot start"));
}

TEST_CASE("peak memory adds up processes that live at the same time")
{
    const Scratch scratch;
    const std::string hold = "dd if=/dev/zero bs=40M count=1 | (head -c 1 > $i; until [ -e end ]; do sleep 0.1; done)";
    Bench bench(scratch, scripted(scratch, "for i in a b; do " + hold + R"( & done
        until [ -s a -a -s b ]; do sleep 0.05; done; sleep 1; touch end)",
                                  R"("peak": "peak_memory")"));
    CHECK(sample_of(bench.evaluate()).at("peak") > 80 * k_mebibyte);
}

TEST_CASE("events are counted for the whole tree, in several runs that leave the files of one")
{
    if (!can_count()) {
        return;
    }
    const Scratch scratch;
    const std::string metrics =
        R"("faults": {"perf": "page-faults", "events_per_run": 2}, "same": {"perf": "page-faults"},
        "clock": {"perf": "task-clock", "scale": 1e-9}, "minor": {"perf": "minor-faults"})";
    Bench bench(scratch,
                scripted(scratch, "echo run | tee -a log ../runs; for i in $(seq 20); do env true; done", metrics));
    const Outcome outcome = bench.evaluate();
    const auto sample = sample_of(outcome);
    CHECK(sample.at("faults") > 1000);
    CHECK(sample.at("same") == sample.at("faults"));
    CHECK(sample.at("minor") == Approx(sample.at("faults")).epsilon(0.2));
    CHECK(sample.at("clock") > 0);
    CHECK(outcome.seconds > sample.at("time"));
    CHECK(scratch.read("runs") == "run\nrun\n");
    CHECK(bench.read("log") == "run\n");
    CHECK(bench.read("work.stdout") == "run\n");

    scratch.script("work", "[ -e ../failed ] || { touch ../failed; echo why > log; exit 3; }");
    CHECK(bench.evaluate().message == "exit status 3");
    CHECK(bench.read("log") == "why\n");
    CHECK(!std::filesystem::exists(bench.folder.native() + ".original"));
}

TEST_CASE("events are grouped by what fits")
{
    const std::vector<evaluator::EventCode> events{{0}, {0}, {0}, {1}, {0}};
    const auto two_counters = [](const std::vector<evaluator::EventCode>& group) {
        return std::count_if(group.begin(), group.end(), [](const auto& event) { return event.type == 0; }) <= 2;
    };
    using Groups = std::vector<evaluator::EventGroup>;
    CHECK(evaluator::group_events(events, 9, two_counters) == Groups{{0, 1, 3}, {2, 4}});
    CHECK(evaluator::group_events(events, 2, two_counters) == Groups{{0, 1}, {2, 3}, {4}});
}

TEST_CASE("events have the names that perf gives them")
{
    using evaluator::parse_event;
    const Scratch scratch;
    const Sysfs sysfs(scratch);
    const std::string unit = "sys/bus/event_source/devices/cpu/";
    scratch.write(unit + "type", "4\n");
    scratch.write(unit + "format/event", "config:0-7,32-35\n");
    scratch.write(unit + "format/ldlat", "config1:0-15\n");
    scratch.write(unit + "events/mem-loads", "event=0x1cd,ldlat=3\n");
    CHECK(parse_event("instructions").config[0] == 1);
    CHECK(parse_event("LLC-store-misses").config[0] == 0x10102);
    CHECK((parse_event("r01c2:u").config[0] == 0x1c2 && !parse_event("r01c2:u").counts_kernel));
    CHECK(parse_event("cpu/mem-loads/").config == std::array<std::uint64_t, 3>{0x1000000cd, 3, 0});
    CHECK(parse_event("cpu/mem-loads,ldlat=4/k").config[1] == 4);
    CHECK_THROWS_WITH(parse_event("cpu/event=0x1000/"), has("fits into"));
    CHECK_THROWS_WITH(parse_event("cpu/nothing/"), has("no event or field"));
    CHECK_THROWS_WITH(parse_event("gpu/busy/"), has("no counting unit"));
    CHECK_THROWS_WITH(parse_event("instrucions"), has("did you mean 'instructions'"));
}

TEST_CASE("RAPL counts each package once, across a wrap-around")
{
    const Scratch scratch;
    const Sysfs sysfs(scratch);
    sysfs.zone("intel-rapl:0", "package-0", 99000000);
    sysfs.zone("intel-rapl:0:0", "core");
    sysfs.zone("intel-rapl:0:1", "dram");
    sysfs.zone("intel-rapl:1", "package-1");
    sysfs.zone("intel-rapl:2", "psys");
    sysfs.zone("intel-rapl-mmio:0", "package-0");
    Bench bench(scratch, scripted(scratch, R"(for zone in $LAMARCK_SYSFS/class/powercap/*; do
        echo 2000000 > new; mv new $zone/energy_uj; done; sleep 0.02)",
                                  R"("joules": {"energy": "rapl"},
        "watts": {"power": "rapl"}, "all": {"energy": "rapl", "domain": "package+dram"},
        "core": {"energy": "rapl", "domain": "package-0/core"})"));
    const auto sample = sample_of(bench.evaluate());
    CHECK(sample.at("joules") == 5);
    CHECK(sample.at("watts") == Approx(5 / sample.at("time")));
    CHECK(sample.at("all") == 7);
    CHECK(sample.at("core") == 2);
    CHECK_THAT(bench.evaluate().message, has("too short"));
    CHECK_THROWS_WITH(evaluator::find_zones("package+core"), has("count twice"));
    CHECK_THROWS_WITH(evaluator::find_zones("gpu"), has("package-0/dram"));
    scratch.write("sys/devices/system/cpu/modalias", "cpu:type:x86,ven0002fam0019mod0001:feature:,0000");
    CHECK_THROWS_WITH(evaluator::find_zones("core"), has("only one core"));
    CHECK(evaluator::find_zones("package").size() == 2);
    std::filesystem::remove(scratch / "sys/devices/system/cpu/modalias");
    std::filesystem::remove(scratch / "sys/class/powercap/intel-rapl:1/energy_uj");
    CHECK_THROWS_WITH(evaluator::require_meters(bench.problem, bench.procedure), has("cannot read"));
    CHECK_THAT(bench.evaluate().message, has("cannot read"));
}

TEST_CASE("RAPL is polled, so that a long run may wrap around several times")
{
    const Scratch scratch;
    const Sysfs sysfs(scratch);
    sysfs.zone("intel-rapl:0", "package-0", 90000000);
    // Opening a FIFO for writing waits for the reader, so no value goes unseen however busy the machine is.
    Bench bench(scratch, scripted(scratch, R"(cd $LAMARCK_SYSFS/class/powercap/intel-rapl:0
        for joules in 80 70 60; do mkfifo next; ln next now; mv next energy_uj; exec 3> now
        echo ${joules}000000 > next; mv next energy_uj; echo ${joules}000000 >&3; exec 3>&-; rm now; done)",
                                  R"("joules": {"energy": "rapl"})"));
    CHECK(sample_of(bench.evaluate()).at("joules") == 270);
}

TEST_CASE("a meter's readings count only during the run, and must cover it")
{
    using Unit = problems::MetricSource::Meter::Unit;
    using evaluator::joules_during;
    CHECK(joules_during({{9, 1}, {11, 10}, {12, 20}, {13, 20}, {15, 1}}, Unit::watts, 10, 4).value == 65);
    CHECK(joules_during({{9, 0}, {11, 100}, {13, 120}}, Unit::joules, 10, 4).value == 40);
    CHECK_THAT(joules_during({{9, 5}, {12, 5}, {15, 5}}, Unit::watts, 10, 4).fault, has("too short"));
    CHECK_THAT(joules_during({{10.1, 5}, {10.2, 5}}, Unit::watts, 10, 4).fault, has("do not cover"));
    CHECK_THAT(joules_during({{11, 0}, {13, 0}}, Unit::watts, 10, 4).fault, has("0 W"));
    CHECK_THAT(joules_during({{11, 7}, {13, 7}}, Unit::joules, 10, 4).fault, has("too short"));
    CHECK_THAT(joules_during({{11, 7}, {13, 2}}, Unit::joules, 10, 4).fault, has("fell"));
}

TEST_CASE("a meter for watts works beside the stage, at no cost to it, and ends with it")
{
    const Scratch scratch;
    const bool streams = GENERATE(true, false);
    const std::string reading = "echo 'P = 50000 mW'; echo >> readings";
    scratch.script("meter",
                   streams ? k_fill_40m + "; echo $$ > pid; echo header; while :; do " + reading + "; sleep 0.02; done"
                           : reading);
    const std::string meter =
        std::string(streams ? R"({"stream")" : R"({"interval": "20ms", "call")") +
        R"(: ["{problem_dir}/meter"], "prints": "watts", "regex": "= (\\S+) mW", "scale": 0.001})";
    Bench bench(scratch,
                scripted(scratch, "until [ $(wc -l < ../readings) -gt 25 ]; do sleep 0.02; done",
                         R"("peak": "peak_memory", "w": {"power": )" + meter + R"(}, "j": {"energy": )" + meter + "}"));
    const auto sample = sample_of(bench.evaluate());
    CHECK(sample.at("w") == Approx(50));
    CHECK(sample.at("j") == Approx(50 * sample.at("time")));
    CHECK(sample.at("peak") < 30 * k_mebibyte);
    CHECK((!streams || ::kill(std::stoi(scratch.read("pid")), 0) != 0));
}

TEST_CASE("a meter for joules is called before and after, and its failure is the trial's")
{
    const Scratch scratch;
    scratch.write("total", "100.5\n");
    Bench bench(scratch, scripted(scratch, "echo 112 > ../total",
                                  R"("j": {"energy": {"call": ["cat", "total"], "prints": "joules"}})"));
    CHECK(sample_of(bench.evaluate()).at("j") == 11.5);
    CHECK_THAT(bench.evaluate().message, has("too short"));
    scratch.script("work", "rm ../total");
    const Outcome outcome = bench.evaluate();
    CHECK(outcome.status == Status::run_failed);
    CHECK_THAT(outcome.message, has("no metric 'j': the meter 'cat' ended with exit status 1"));
}

TEST_CASE("what cannot be measured is refused with its place and a remedy")
{
    const Scratch scratch;
    const Sysfs sysfs(scratch);
    const auto of = [&](const std::string& metric, const std::string& stage = R"("run": ["true"])") {
        return refusal(scratch, with_stages("{" + stage + R"(, "metrics": {"m": )" + metric + "}}"));
    };
    CHECK_THAT(of(R"({"energy": "rapl"})"), has("problem.json:1: stages") && has("no RAPL"));
    CHECK_THAT(of(R"({"power": "rapl"})", R"("run": ["true"], "exclusive": false)"), has("\"exclusive\": true"));
    CHECK_THAT(of(R"({"perf": "cs:u"})"), has("only in the kernel"));
    CHECK_THAT(of(R"({"power": {"call": ["no-such-meter"], "prints": "watts"}})"), has("cannot start"));
    CHECK_THAT(of(R"({"power": {"call": ["echo", "off"], "prints": "watts"}})"), has("no reading in 'off'"));
    CHECK_THAT(of(R"({"power": {"call": ["echo", "nan"], "prints": "joules"}})"), has("no reading"));
    CHECK_THAT(of(R"({"power": {"stream": ["true"], "prints": "watts"}})"), has("must go on"));
    CHECK_THAT(of(R"({"power": {"call": ["echo", "{x}"], "prints": "watts"}})"), has("problem_dir"));
    CHECK_THAT(of(R"("cpu_time")", R"("run": ["/usr/bin/ssh", "node", "app"])"), has("through 'ssh'"));
    CHECK_THAT(of(R"("peak_memory")", R"("shell": "A={x} nice -n 5 srun app")"), has("through 'srun'"));
    CHECK_THAT(of(R"("cpu_time")", R"("run": ["mpirun", "--host", "a,b", "./app"])"), has("through 'mpirun'"));
    CHECK(of(R"({"power": {"call": ["echo", 5], "prints": "watts"}})", R"("run": ["ssh", "node", "app"])").empty());
}

} // namespace lamarck::testing
