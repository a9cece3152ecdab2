#include "support/files.hpp"
#include "support/text.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"
#include "tools/predict/input/nsight.hpp"
#include "tools/predict/input/nvprof.hpp"
#include "tools/predict/input/perf_stat.hpp"
#include "tools/predict/learning/leakage.hpp"

#include <fmt/core.h>

namespace lamarck::testing {
namespace {

using namespace tools::predict;
using Counts = std::map<std::string, double>;

/// Those of perf are real output of version 6.1.
std::string recording(const std::string& name)
{
    return support::read_text(source_folder() / "tests/fuzz/seeds" / name, 1U << 20U);
}

Counts counts_of(const Run& run)
{
    return {run.counters.begin(), run.counters.end()};
}

Run only_run(const std::string& text)
{
    const std::vector<PerfRun> runs = read_perf_stat(text, "p.txt");
    REQUIRE(runs.size() == 1);
    return runs.front().run;
}

TEST_CASE("every form of perf stat gives the time and the events that were counted", "[predict]")
{
    const auto [name, seconds, task_clock, faults] =
        GENERATE(table<std::string, double, double, double>({{"plain", 0.002918091, 1.80e6, 99},
                                                             {"repeated", 0.002417, 1.98e6, 99},
                                                             {"table", 0.001798, 0.73e6, 48},
                                                             {"commas", 2.30e-3 / 0.836, 2.30e6, 101},
                                                             {"separated", 0.00231815, 1.93e6, 98},
                                                             {"json", 1.335259e-3 / 0.705946, 1335259, 100},
                                                             {"intervals", 0.020279910, 1.25e6, 76}}));
    INFO(name);
    const std::string text = recording("perf_stat/" + name);
    CHECK(looks_like_perf_stat(text));
    const Run run = only_run(text);
    CHECK(run.time.value() == Approx(seconds));
    CHECK(counts_of(run).at("task-clock") == Approx(task_clock));
    CHECK(counts_of(run).at("page-faults") == faults);
    CHECK_FALSE(counts_of(run).contains("cycles"));
    CHECK(read_perf_stat(text + text, "p.txt").size() == 2);
}

TEST_CASE("perf stat reads alike in every locale", "[predict]")
{
    const auto [group, mark] = GENERATE(table<std::string, std::string>(
        {{"", "."}, {",", "."}, {".", ","}, {" ", ","}, {"\xE2\x80\xAF", ","}, {"\xE2\x80\x99", "."}, {"'", "."}}));
    const Run run = only_run(fmt::format("own output, 12\n Performance counter stats for './a 1' (5 runs):\n\n"
                                         "  1{0}234{1}56 msec task-clock:u  #  0{1}999 CPUs utilized ( +- 0{1}10% )\n"
                                         "  4{0}321{0}000{0}123  cycles:u   #  3{1}5 GHz  (66{1}67%)\n"
                                         "                                  #  0{1}25 stalled cycles per insn\n"
                                         "  1{0}234  page-faults\n  25{1}00 Joules power/energy-pkg/\n\n"
                                         "  1{1}250 +- 0{1}005 seconds time elapsed ( +- 0{1}40% )\n\n"
                                         "Some events weren't counted. Try disabling the NMI watchdog:\n",
                                         group, mark));
    CHECK(run.time == 1.25);
    CHECK(run.power == 20);
    CHECK(counts_of(run) == Counts{{"task-clock", 1234.56 * 1e6}, {"cycles", 4321000123}, {"page-faults", 1234}});
}

TEST_CASE("perf stat -x survives commas in numbers and events, and adds up CPUs", "[predict]")
{
    const Run german = only_run("1500,25,msec,task-clock,1500250000,100,00,0,500,CPUs utilized\n"
                                "77,,cpu/event=0x3c,umask=0/,1500250000,100,00,,\n");
    CHECK(german.time.value() == Approx(3.0005));
    CHECK(counts_of(german).at("cpu/event=0x3c,umask=0/") == 77);
    CHECK(counts_of(only_run("CPU0;5;;cycles;9;100.00;;\nCPU1;6;;cycles;9;100.00;;\n")).at("cycles") == 11);
    CHECK(read_perf_stat("5,,cycles,9,100.00,,\nhello\n6,,cycles,9,100.00,,\n", "p.txt").size() == 2);
}

TEST_CASE("perf stat's repeats of a count are neither added nor taken for further runs", "[predict]")
{
    const std::string text =
        GENERATE("0.500000000,3,,cs,9,100.00,,\n1.000000000,4,,cs,9,100.00,,\n    summary,7,,cs,9,100.00,,\n",
                 "0.500000000,3,,cs,9,100.00,,\n1.000000000,4,,cs,9,100.00,,\n7,,cs,9,100.00,,\n",
                 R"({"interval" : 1.000000000, "counter-value" : "7.000000", "event" : "cs"})"
                 "\n"
                 R"({"counter-value" : "7.000000", "event" : "cs"})",
                 "#  time  counts unit events\n1.000000000 7 cs\n1.000000000 7 cs\n",
                 "7,,cs,9,100.00,,\n7,,cs,9,100.00,,\n1000000000,ns,duration_time,9,100.00,,\n");
    INFO(text);
    const Run run = only_run("# started on Monday\n\n" + text);
    CHECK(run.time == 1);
    CHECK(counts_of(run) == Counts{{"cs", 7}});
}

TEST_CASE("perf stat's count of user code stands for the whole only where that is missing", "[predict]")
{
    CHECK(counts_of(only_run("4,,faults:u,9,100.00,,\n7,,faults,9,100.00,,\n2,,cs:u,9,100.00,,\n")) ==
          Counts{{"faults:u", 4}, {"faults", 7}, {"cs", 2}});
}

TEST_CASE("perf stat's title may have any command, or none", "[predict]")
{
    const auto [title, command] =
        GENERATE(table<std::string, std::string>({{"'sh -c a\nb':", "sh -c a b"},
                                                  {"'./a it's' (2 runs):", "./a it's"},
                                                  {"process id '7':", ""},
                                                  {"'" + std::string(5000, 'a') + "':", std::string(5000, 'a')}}));
    const auto runs = read_perf_stat(" Performance counter stats for " + title + "\n\n 7 cs\n", "p.txt");
    REQUIRE(runs.size() == 1);
    CHECK(runs[0].command == command);
    CHECK(counts_of(runs[0].run) == Counts{{"cs", 7}});
}

TEST_CASE("nvprof's kernels are not mixed with overloads, ranges or the program's output", "[predict]")
{
    const std::string heading = "Type Time(%) Time Calls Avg Min Max Name\n";
    const std::map<std::string, Run> runs =
        read_nvprof("Grid Size: 128\n==7== Profiling result:\n" + heading +
                        "GPU activities: 50% 4s 2 2s 1s 3s sum(int)\n 40% 3s 1 3s 3s 3s add(double*)\n 10% 1s 1 1s 1s "
                        "1s add(float*)\n"
                        "\n==7== NVTX result:\n==7==  Range \"warm-up\"\n" +
                        heading + "Range: 100% 5s 1 5s 5s 5s warm-up\nGPU activities: 100% 3s 1 3s 3s 3s sum(int)\n",
                    "n.txt");
    REQUIRE(runs.size() == 3);
    CHECK(runs.at("sum").time == 2);
    CHECK(runs.at("add(double*)").time == 3);
    CHECK(runs.at("add(float*)").time == 1);
}

TEST_CASE("a profiler's malformed line is named by its number", "[predict]")
{
    const auto spoilt = [](const std::string& name, const char* from, const char* to) {
        return support::replace_all(recording(name), from, to);
    };
    CHECK_THROWS_WITH(read_perf_stat(spoilt("perf_stat/plain", "99  ", "9x9  "), "p.txt"), has("p.txt:9: "));
    CHECK_THROWS_WITH(read_perf_stat(spoilt("perf_stat/commas", "101,", "1x1,"), "p.txt"), has("p.txt:6: "));
    CHECK_THROWS_WITH(read_perf_stat(spoilt("perf_stat/json", "\"100.0", "\"x"), "p.txt"), has("p.txt:6: "));
    CHECK_THROWS_WITH(read_nvprof(spoilt("nvprof/text", "75.00%", "75.00?"), "n.txt"), has("n.txt:21: "));
    CHECK_THROWS_WITH(read_nvprof(spoilt("nvprof/csv", "60,80,70,140", "60"), "n.txt"), has("n.txt:10: "));
    CHECK_THROWS_WITH(read_nvprof("Start Duration Grid Size Name\n", "n.txt"), has("nvprof --csv"));
}

TEST_CASE("perf's output on a hybrid processor has the events of any other", "[predict]")
{
    const Run run = only_run(R"( Performance counter stats for './a':

             2,000      cpu_core/cycles/u                #    3.1 GHz     (60.00%)
               500      cpu_atom/cpu-cycles/u            #    2.1 GHz     (40.00%)
                        TopdownL1 (cpu_core)             #     30.2 %  tma_backend_bound
                                                         #     10.1 %  tma_retiring
             TopdownL1                 #     12.5 %  tma_frontend_bound

       0.250000000 seconds time elapsed
)");
    CHECK(run.time == 0.25);
    CHECK(counts_of(run) == Counts{{"cycles", 1400}});
    CHECK(
        counts_of(only_run(
            "2000,,cpu_core/cycles/,75,75.00,,\n400,,cpu_atom/cycles/,25,25.00,,\n9,ns,duration_time,9,100.00,,\n")) ==
        Counts{{"cycles", 1600}});
    CHECK(only_run("500.00,msec,task-clock,500000000,100.00,2.0,CPUs_utilized\n").time == 0.25);
}

TEST_CASE("both pages of Nsight Compute give the mean launch, in seconds and bytes", "[predict]")
{
    const std::string text = recording(GENERATE("nsight/details", "nsight/raw"));
    CHECK(looks_like_nsight(text));
    const Run run = read_nsight(text, "n.csv").at("blur");
    CHECK(run.time.value() == Approx(1.5e-3));
    CHECK(counts_of(run) == Counts{{"dram__bytes.sum", 2.5e6}, {"sm__cycles_elapsed.max", 1234}});
}

TEST_CASE("a counter that was computed from the target is found, and one that only predicts it is not", "[predict]")
{
    Task task;
    for (const auto& [source, target] : {std::pair(4.0, 1.0), {9.0, 6.0}, {2.0, 7.0}, {30.0, 2.5}, {5.0, 4.0}}) {
        const double work = 17 * source + 3;
        task.pairs.push_back(
            {task.pairs.size(),
             {{work, source / target, 100 * (source - target) / source, work / target / 1e9, 2.7 * target}, source},
             target});
    }
    CHECK(leaking_counters(task) == std::vector<std::size_t>{1, 2, 3});
}

TEST_CASE("nvprof's summaries read alike as text and as CSV", "[predict]")
{
    const std::string text = recording(GENERATE("nvprof/text", "nvprof/csv"));
    CHECK(looks_like_nvprof(text));
    const std::map<std::string, Run> runs = read_nvprof(text, "n.txt");
    REQUIRE(runs.size() == 2);
    CHECK(runs.at("sum").time.value() == Approx(500e-6));
    const Run& blur = runs.at("blur<float, int=3>");
    CHECK(blur.time.value() == Approx(1.5e-3));
    CHECK(counts_of(blur) == Counts{{"warps_launched", 70},
                                    {"dram_read_throughput", 0x1p31},
                                    {"gld_efficiency", 75},
                                    {"dram_utilization", 4}});
}

TEST_CASE("nvprof's traces give the mean launch", "[predict]")
{
    const std::map<std::string, Run> runs = read_nvprof(recording("nvprof/trace"), "n.csv");
    REQUIRE(runs.size() == 1);
    CHECK(runs.at("sum").time.value() == Approx(20e-6));
    CHECK(counts_of(runs.at("sum")) ==
          Counts{
              {"Grid X", 64}, {"Block X", 256}, {"Static SMem", 2048}, {"ipc", 0.5}, {"dram_read_throughput", 0x1p30}});
}

} // namespace
} // namespace lamarck::testing
