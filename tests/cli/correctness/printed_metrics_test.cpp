#include "tests/cli/inputs/shell.hpp"
#include "tests/harness/catch.hpp"

using namespace lamarck;
using namespace lamarck::testing;

namespace {

void write_printing(const Scratch& scratch, const std::string& script, const std::string& metric,
                    const std::string& keys = "")
{
    scratch.script("run.sh", script);
    scratch.write("p.json", R"({"deterministic": true, "parameters": {"n": [1, 2, 3]}, "baseline": {"n": 3}, "stages": [
        {"run": ["{problem_dir}/run.sh", "{n}"], )" +
                                keys + R"("metrics": {"time": )" + metric + "}}]}");
}

} // namespace

TEST_CASE("a metric keeps the unit of its first run, also in a resumed search")
{
    const Scratch scratch;
    write_printing(scratch, "case $1 in 1) echo took 850 us;; 2) echo took 1m2.5s;; 3) echo took 20ms;; esac",
                   R"j({"regex": "took ([\\d.]+)"})j");
    succeed(scratch, "tune p.json --budget 1");
    CHECK_THAT(succeed(scratch, "resume --budget 3").out, has("time = 0.85 ms"));
    CHECK(times(scratch) == "0.85 62500 20");
    CHECK(at(succeed(scratch, "best --json").json(), "units") == R"({"time":"ms"})");
}

TEST_CASE("a regex sees all of a stream that outgrows its limit")
{
    const Scratch scratch;
    const std::string stream = GENERATE("", ">&2");
    write_printing(scratch, "yes \"a step that is described at some length took $1\" | head -n 60000 " + stream,
                   R"j({"regex": "took (\\d+)$", "pick": "sum"})j", R"("output_limit": "100K", )");
    succeed(scratch, "tune p.json");
    CHECK(times(scratch) == "60000 120000 180000");
}

TEST_CASE("several values without a pick are refused after the first run")
{
    const Scratch scratch;
    write_printing(scratch, "echo >> ../../../runs; echo t=9; echo t=$1", R"j({"regex": "t=(.+)"})j");
    const ProgramResult ended = run(scratch, "tune p.json");
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has("2 values: '9', '3'") && has(R"("pick": "last")"));
    CHECK(lines_of(scratch, "runs").size() == 1);
}

TEST_CASE("an integer beyond 63 bits keeps its digits or is refused")
{
    const Scratch scratch;
    scratch.write("p.json",
                  R"({"deterministic": true, "parameters": {"m": [18446744073709551615, 99999999999999999999999]},
        "stages": [{"shell": "echo {m} >> ../../../seen"}]})");
    succeed(scratch, "tune p.json");
    CHECK(shell(scratch, "sort -u seen | xargs") == "18446744073709551615 99999999999999999999999");
    scratch.write(
        "p.json",
        R"({"parameters": {"n": [8, 64]}, "derived": {"m": "2 ** n - 1"}, "stages": [{"shell": "echo {m}"}]})");
    CHECK_THAT(run(scratch, "tune p.json").err, has("has lost digits"));
}
