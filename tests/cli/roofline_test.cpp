#include "results/writer.hpp"
#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

namespace lamarck::testing {
namespace {

/// The best configuration moves a tenth of the baseline's bytes.
void store_counted(const Scratch& scratch, const std::string& name, const std::string& more = "")
{
    scratch.write("p.json", R"({"name": ")" + name + R"(", "parameters": {"x": [1, 10]}, "baseline": {"x": 1},
                               "aspects": {"platform": "phi"})" +
                                more + "}");
    scratch.write("rows.csv", "x,time,flops,bytes\n1,2,1e10,1e10\n10,0.5,1e10,1e9\n");
    succeed(scratch, "import rows.csv --problem p.json");
}

double roofline_figure(const Scratch& scratch, const std::string& options, const std::string& path)
{
    return std::stod(at(succeed(scratch, "roofline --json " + options).json(), path));
}

TEST_CASE("the ridges of the Xeon Phi are the published ones", "[roofline]")
{
    const Scratch scratch;
    CHECK(roofline_figure(scratch, "--peak 1003.2 --bandwidth 240", "ridge") == Approx(4.18).margin(0.005));
    CHECK_THAT(succeed(scratch, "roofline --peak 727.99 --bandwidth 128.31").out, has("5.67 flop/byte"));
}

TEST_CASE("roofline says how much room a run has, and when its counts cannot be right", "[roofline]")
{
    const Scratch scratch;
    const auto [counts, assessment] = GENERATE(table<std::string, std::string>(
        {{"--flops 5e9 --bytes 5e9", "50 % of what the memory's bandwidth allows: it could be at most 2 times as fast"},
         {"--flops 1e10 --bytes 1e10", "no room is left at this intensity"},
         {"--flops 25*10**9 --bytes 1e9", "25 % of what the peak allows: it could be at most 4 times"},
         {"--flops 4e8 --bytes 1e6", "reaches 0.4 % of what the peak allows"},
         {"--flops 5e10 --bytes 3e10", "3 times as many bytes as the memory can"},
         {"--flops 2e11 --bytes 1e9", "2 times as fast as the peak allows"}}));
    CHECK_THAT(succeed(scratch, "roofline --peak 100 --bandwidth 10 --time 1 --output r.html " + counts).out,
               has(assessment));
    CHECK_THAT(scratch.read("r.html"), has("<svg") && has("ridge at 10 flop/byte"));
}

TEST_CASE("the report has the chart once ceilings are stored, and measures nothing", "[roofline]")
{
    const Scratch scratch;
    const auto report = [&](const std::string& options) {
        return succeed(scratch, "report --output - " + options).out;
    };
    store_counted(scratch, "first");
    CHECK_THAT(report(""), has("ceilings are not known yet") && !has("ridge at"));
    CHECK_THAT(run(scratch, "roofline").err, has("were measured elsewhere"));
    CHECK(roofline_figure(scratch, "--peak 50 --bandwidth 10", "points.0.room") == Approx(2));
    CHECK(roofline_figure(scratch, "", "points.1.room") == Approx(2.5));
    CHECK_THAT(report(""), has("ridge at 5 flop/byte") && has("best configuration reaches 40 %"));

    // Expressions stay with the problem, and ceilings also serve the platform's other problems.
    CHECK(roofline_figure(scratch, "--bytes 4e10/x", "points.1.intensity") == Approx(2.5));
    CHECK_THAT(report(""), has("best configuration reaches 80 %"));
    store_counted(scratch, "second", R"(, "units": {"time": "ms"})");
    CHECK(roofline_figure(scratch, "--problem second", "points.1.seconds") == Approx(0.0005));
    CHECK(roofline_figure(scratch, "--problem second", "points.1.intensity") == Approx(10));
}

TEST_CASE("a run given by constants leaves the stored roofline as it is", "[roofline]")
{
    const Scratch scratch;
    store_counted(scratch, "first");
    const std::string before = succeed(scratch, "roofline --peak 50 --bandwidth 10").out;
    const auto [options, room] = GENERATE(table<std::string, double>({{"--peak 1 --bandwidth 1 --time 1", 2},
                                                                      {"--peak 1 --bandwidth 1 --time 500/1000", 1},
                                                                      {"--db lamarck.db --time 1", 100},
                                                                      {"--problem first --peak 2 --time 1", 4}}));
    const support::Json json = succeed(scratch, "roofline --json --flops 5e8 --bytes 1 " + options).json();
    CHECK(at(json, "points.0.label") == "run");
    CHECK(std::stod(at(json, "points.0.room")) == Approx(room));
    CHECK(succeed(scratch, "roofline").out == before);
    CHECK(roofline_figure(scratch, "--time 10 --flops flops", "points.1.gflops") == Approx(1));
}

TEST_CASE("roofline measures nothing beside a search", "[roofline]")
{
    const Scratch scratch;
    store_counted(scratch, "first");
    const results::Writer search(scratch / "lamarck.db");
    for (const std::string options : {"--measure", "--flops 1 --bytes 1 --time 1"}) {
        const ProgramResult ended = run(scratch, "roofline " + options);
        CHECK(ended.status == 1);
        CHECK_THAT(ended.err, has("is running a search"));
    }
}

TEST_CASE("merging brings ceilings to a problem that lacks them", "[roofline]")
{
    const Scratch scratch;
    store_counted(scratch, "first");
    std::filesystem::copy_file(scratch / "lamarck.db", scratch / "other.db");
    succeed(scratch, "roofline --db other.db --peak 50 --bandwidth 10");
    succeed(scratch, "merge other.db");
    CHECK(roofline_figure(scratch, "", "ridge") == 5);
}

TEST_CASE("roofline refuses counts that it cannot work out", "[roofline]")
{
    const Scratch scratch;
    store_counted(scratch, "first");
    const auto [options, message] =
        GENERATE(table<std::string, std::string>({{"--flops flop", "no metric or option 'flop'"},
                                                  {"--bytes x-1", "is 0 for the baseline"},
                                                  {"--time time/0", "is undefined"},
                                                  {"--peak nan", "positive number"},
                                                  {"--db none.db", "none.db"},
                                                  {"--output lamarck.db", "would replace"}}));
    const ProgramResult ended =
        run(scratch, "roofline --bandwidth 1 " + options + (options.starts_with("--peak") ? "" : " --peak 1"));
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has(message));
}

TEST_CASE("roofline measures what it is not given", "[roofline]")
{
    const Scratch scratch;
    const support::Json json = succeed(scratch, "roofline --threads 1 --precision single --json").json();
    CHECK_THAT(at(json, "peak_method"), has("measured with 1 thread") && has("single precision"));
    CHECK_THAT(at(json, "bandwidth_method"), has("measured with 1 thread"));
    // No core is this fast, so more would mean that the compiler has removed the work.
    CHECK(std::stod(at(json, "peak_gflops")) < 2000);
    CHECK(std::stod(at(json, "bandwidth_gbs")) < 2000);
    CHECK_THAT(run(scratch, "roofline --threads 4096").err, has("may use only"));
}

} // namespace
} // namespace lamarck::testing
