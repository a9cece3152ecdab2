#include "support/text.hpp"
#include "tests/cli/campaign/fixtures.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/variable.hpp"

#include <csignal>

#include <unistd.h>

using namespace lamarck;
using namespace lamarck::testing;

namespace {

/// Whatever a failed check leaves running is stopped.
struct StoppingScratch : Scratch {
    StoppingScratch() { write_counting_problem(*this, "p"); }
    StoppingScratch(const StoppingScratch&) = delete;
    StoppingScratch& operator=(const StoppingScratch&) = delete;
    ~StoppingScratch() { run(*this, "stop"); }

    std::string state() const { return at(succeed(*this, "status --json").json(), "campaigns.0.state"); }
};

} // namespace

TEST_CASE("stop ends a search from another shell at once, and not the next one", "[campaign]")
{
    const Variable journal("LAMARCK_JOURNAL", GENERATE("", "rollback"));
    const StoppingScratch scratch;
    const auto program = start_until_call(scratch, "tune p.json --budget 8", 4);
    CHECK_THAT(run(scratch, "resume").err, has("is writing it") && has("lamarck stop"));
    CHECK_THAT(succeed(scratch, "stop").out, has("Stopped process") && has("lamarck resume"));
    CHECK(::kill(std::stoi(lines_of(scratch, "pids").front()), 0) != 0);
    const ProgramResult ended = program->wait();
    CHECK(ended.status == 128 + SIGTERM);
    CHECK_THAT(ended.out, has("interrupted: 3 trials"));
    CHECK(at(succeed(scratch, "stop --json").json(), "process") == "null");
    CHECK(run(scratch, "stop --db typo.db").status == 2);
    succeed(scratch, "resume");
    CHECK(trials_by_search(scratch) == "p 8");
}

TEST_CASE("a request to stop dies with the process that it was meant for", "[campaign]")
{
    const StoppingScratch scratch;
    auto program = start_until_call(scratch, "tune p.json --budget 8", 2);
    program->signal(SIGSTOP);
    const ProgramResult waited = run(scratch, "stop --wait 0.1s");
    CHECK(waited.status == 1);
    CHECK_THAT(waited.err, has("still running"));
    program.reset();
    write_counting_problem(scratch, "q", 1000, "sleep 0.1");
    succeed(scratch, "tune q.json --budget 5");
}

TEST_CASE("a detached search returns to its caller, survives a hang-up, and writes its log", "[campaign]")
{
    const StoppingScratch scratch;
    scratch.write(".ccache/hang", "3");
    const support::Json started = succeed(scratch, "tune p.json --budget 6 --detach --json").json();
    const int pid = std::stoi(at(started, "process"));
    CHECK(at(started, "log") == (scratch / "lamarck.db.log").string());
    CHECK(::getsid(pid) == pid);
    CHECK(scratch.state() == "running");
    REQUIRE(eventually([&] { return !lines_of(scratch, "pids").empty(); }));
    ::kill(pid, SIGHUP);
    const ProgramResult second = run(scratch, "resume --detach");
    CHECK(second.status == 1);
    CHECK_THAT(second.err, has("process " + std::to_string(pid)));
    succeed(scratch, "stop");

    std::filesystem::remove(scratch / ".ccache/hang");
    CHECK_THAT(succeed(scratch, "resume --detach").out, has("lamarck.db.log") && has("lamarck stop"));
    CHECK(
        eventually([&] { return support::contains(scratch.read("lamarck.db.log"), "the budget is spent: 6 trials"); }));
    CHECK_THAT(scratch.read("lamarck.db.log"), has(R"("ended":"interrupted")"));
    CHECK_THAT(succeed(scratch, "resume --detach").err, has("Nothing was interrupted"));
}

TEST_CASE("a detached search holds none of its caller's pipes", "[campaign]")
{
    const StoppingScratch scratch;
    scratch.write(".ccache/hang", "1");
    CHECK_THAT(run_script(scratch, "lamarck tune p.json --detach 7>&1 | cat"), has("Running as process"));
    CHECK(scratch.state() == "running");
}

TEST_CASE("what goes wrong before a detached search starts is printed at the terminal", "[campaign]")
{
    const StoppingScratch scratch;
    scratch.write("notes.db", "my notes");
    const auto [options, complaint] = GENERATE(table<std::string, std::string>({{"missing.json", "missing.json"},
                                                                                {"--db notes.db", "not a database"},
                                                                                {"--work-dir p.json/x", "--work-dir"},
                                                                                {"--log nowhere/log", "--log"},
                                                                                {"--log lamarck.db", "--log"}}));
    const ProgramResult ended = run(scratch, "tune --detach p.json " + options);
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has(complaint));
    CHECK_FALSE(std::filesystem::exists(scratch / "lamarck.db.log"));
    CHECK_FALSE(std::filesystem::exists(scratch / "calls"));
}

TEST_CASE("of many writers started together, one works and the others are told so", "[campaign]")
{
    const Variable journal("LAMARCK_JOURNAL", GENERATE("", "rollback"));
    const StoppingScratch scratch;
    scratch.write(".ccache/hang", "3");
    const std::string said = run_script(scratch, "for i in $(seq 12); do lamarck tune p.json --detach & done; wait");
    const auto lines = support::split_lines(said);
    const auto count = [&](const char* part) {
        return std::count_if(lines.begin(), lines.end(), [&](auto line) { return support::contains(line, part); });
    };
    CAPTURE(said);
    CHECK(count("Running as process") == 1);
    CHECK(count("is writing it") == 11);
}

TEST_CASE("readers that come and go from the first moment never fail, nor does the writer", "[campaign]")
{
    const std::string mode = GENERATE("", "rollback");
    const Variable journal("LAMARCK_JOURNAL", mode);
    const StoppingScratch scratch;
    const std::string said = run_script(scratch, R"(
lamarck tune p.json --budget 200 --strategy classic --detach > /dev/null
for command in status status export export; do
    (while test -e lamarck.db-lock; do lamarck $command > /dev/null || echo reader failed; done) &
done
wait)");
    CHECK_THAT(said, !has("failed"));
    CHECK(support::contains(said, "rollback journal") == !mode.empty());
    CHECK(trials_by_search(scratch) == "p 200");
}

TEST_CASE("a search with two objectives and failures goes on after a kill", "[campaign]")
{
    const StoppingScratch scratch;
    write_counting_problem(scratch, "p", 1000, "test $(($1 % 3)) = 0 && exit 1");
    scratch.write("two.json",
                  R"({"extends": "p.json", "objective": [{"minimize": "time"}, {"maximize": "time + x"}]})");
    start_until_call(scratch, "tune two.json --budget 30 --seed 1", 20).reset();
    const support::Json answer = succeed(scratch, "resume --json").json();
    CHECK(at(answer, "statuses.run_failed") != "missing");
    CHECK(at(answer, "pareto_front.0.status") == "ok");
    succeed(scratch, "tune two.json --budget 30 --seed 1 --db whole.db");
    CHECK(exported(scratch) == exported(scratch, "--db whole.db"));
}

TEST_CASE("a build has its own time limit, at which it is asked to end and then made to", "[campaign]")
{
    const Scratch scratch;
    scratch.script("build.sh", "trap 'echo asked >> ../../../calls' TERM; while :; do sleep 0.05; done");
    scratch.write("p.json", R"({"parameters": {"x": [1]}, "stages": [
        {"name": "build", "run": ["{problem_dir}/build.sh"], "timeout": 1},
        {"name": "measure", "run": ["true"], "timeout": 1000}]})");
    CHECK_THAT(run(scratch, "tune p.json").err, has("timeout in stage 'build'"));
    // It gets a second try.
    CHECK(lines_of(scratch, "calls") == Words{"asked", "asked"});
}
