#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/sysfs.hpp"

#include <csignal>
#include <thread>

using namespace lamarck;
using namespace lamarck::testing;

namespace {

void write_metered_problem(const Scratch& scratch, const std::string& script, const std::string& energy)
{
    scratch.script("work", script);
    scratch.write("p.json", R"({"deterministic": true, "parameters": {"x": [3, 1, 2]},
        "objective": {"minimize": "energy"},
        "stages": [{"run": ["{problem_dir}/work", "{x}"], "metrics": {"energy": {"energy": )" +
                                energy + "}}}]}");
}

} // namespace

TEST_CASE("a search for the least energy is refused without RAPL, and finds it with RAPL")
{
    const Scratch scratch;
    const Sysfs sysfs(scratch);
    write_metered_problem(scratch, R"(file=$LAMARCK_SYSFS/class/powercap/intel-rapl:0/energy_uj
        echo $((($(cat $file) + $1 * 10000000) % 100000000)) > new; mv new $file; sleep 0.02)",
                          R"("rapl")");
    for (const char* command : {"check p.json", "tune p.json --db e.db --budget 3"}) {
        const ProgramResult refused = run(scratch, command);
        CHECK(refused.status == 2);
        CHECK_THAT(refused.err, has("metrics.energy") && has("no RAPL"));
    }
    CHECK(!std::filesystem::exists(scratch / "e.db"));

    sysfs.zone("intel-rapl:0", "package-0", 75000000);
    sysfs.zone("intel-rapl:1", "package-1");
    const std::jthread idle_package([&](const std::stop_token& stop) {
        for (int microjoules = 1; !stop.stop_requested(); ++microjoules) {
            std::filesystem::rename(scratch.write("tick", std::to_string(microjoules)),
                                    scratch / "sys/class/powercap/intel-rapl:1/energy_uj");
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
    });
    const support::Json answer = succeed(scratch, "tune p.json --db e.db --budget 3 --json").json();
    CHECK(at(answer, "config") == R"({"x":1})");
    CHECK(std::stod(at(answer, "metrics.energy")) == Approx(10).margin(0.1));

    std::filesystem::remove(scratch / "sys/class/powercap/intel-rapl:0/energy_uj");
    CHECK_THAT(run(scratch, "resume --db e.db --budget 4").err, has("cannot read"));
    succeed(scratch, "best --db e.db");
}

TEST_CASE("an inherited meter is found, and does not outlive a killed lamarck")
{
    const Scratch scratch;
    write_metered_problem(scratch, "echo >> \"$(dirname \"$0\")/started\"; sleep 600",
                          R"({"stream": ["{problem_dir}/meter"], "prints": "watts"})");
    scratch.script("meter", "echo $$ > \"$(dirname \"$0\")/pid\"; echo 5; exec sleep 600");
    scratch.write("below/q.json", R"({"extends": "../p.json"})");
    Program program(scratch, {"tune", "below/q.json", "--budget", "1"});
    REQUIRE(eventually([&] { return !lines_of(scratch, "started").empty(); }));
    const int meter = std::stoi(scratch.read("pid"));
    CHECK(::kill(meter, 0) == 0);
    program.signal(SIGKILL);
    CHECK(eventually([&] { return ::kill(meter, 0) != 0; }));
}
