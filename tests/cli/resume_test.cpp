#include "ga/strategy/settings.hpp"
#include "support/text.hpp"
#include "tests/cli/program.hpp"
#include "tests/harness/catch.hpp"

#include <csignal>
#include <set>

using namespace lamarck;
using namespace lamarck::testing;

namespace {

/// From the evaluation whose number is in the file `.ccache/hang` (no input there), a stage leaves a detached child and
/// waits.
void write_resumable_problem(const Scratch& scratch)
{
    scratch.script("measure.sh", R"sh(cd ../../..
echo $1 $2 >> calls
if test -e .ccache/hang && test $(wc -l < calls) -ge $(cat .ccache/hang); then
    setsid sh -c 'echo $$ >> pids; exec sleep 1000' &
    sleep 1000
fi
echo t=$((1 + ($1 - 7) * ($1 - 7) + $2)))sh");
    scratch.write("p.json", R"({"deterministic": true, "parameters": {"x": {"range": [1, 40]}, "y": {"range": [1, 40]}},
        "stages": [{"name": "measure", "run": ["{problem_dir}/measure.sh", "{x}", "{y}"], "exclusive": false,
                    "metrics": {"time": {"regex": "t=(.+)$"}}}]})");
}

bool is_gone(const std::string& pid)
{
    return ::kill(std::stoi(pid), 0) != 0;
}

/// Runs the command until `hanging` stages hang, sends the signal, and waits until their children are gone.
ProgramResult interrupt(const Scratch& scratch, const std::string& command, int at_call, int signal,
                        std::size_t hanging = 1)
{
    scratch.write(".ccache/hang", std::to_string(at_call));
    scratch.write("pids", "");
    Program program(scratch, support::split_words(command));
    REQUIRE(eventually([&] { return lines_of(scratch, "pids").size() >= hanging; }));
    program.signal(signal);
    ProgramResult ended = program.wait();
    const Words pids = lines_of(scratch, "pids");
    CHECK(eventually([&] { return std::all_of(pids.begin(), pids.end(), is_gone); }));
    std::filesystem::remove(scratch / ".ccache/hang");
    return ended;
}

} // namespace

TEST_CASE("a signal stops the search cleanly, and resume finishes it as if nothing had happened")
{
    const Scratch scratch;
    write_resumable_problem(scratch);
    const int signal = GENERATE(SIGINT, SIGTERM, SIGHUP, SIGKILL);
    const ProgramResult ended = interrupt(scratch, "tune p.json --budget 12 --seed 3", 6, signal);
    CHECK(ended.status == 128 + signal);
    if (signal != SIGKILL) {
        CHECK_THAT(ended.out, has("interrupted: 5 trials") && has("lamarck resume"));
    }
    CHECK(exported(scratch).size() == 5);
    CHECK(at(succeed(scratch, "status --json").json(), "searches.0.state") == "interrupted");

    succeed(scratch, "resume");
    CHECK(lines_of(scratch, "calls").size() == 13);
    succeed(scratch, "tune p.json --budget 12 --seed 3 --db whole.db");
    CHECK(exported(scratch) == exported(scratch, "--db whole.db"));
}

TEST_CASE("every strategy makes the same trials despite several kills")
{
    const Scratch scratch;
    write_resumable_problem(scratch);
    const std::string command = "tune p.json --budget 70 --seed 8 --populations 2 --topology ring --population-size 6 "
                                "--strategy " +
                                GENERATE(from_range(ga::strategy_names()));
    interrupt(scratch, command, 1, SIGKILL);
    interrupt(scratch, "resume", 20, SIGKILL);
    interrupt(scratch, "resume", 55, SIGKILL);
    succeed(scratch, "resume");
    succeed(scratch, command + " --db whole.db");
    CHECK(exported(scratch) == exported(scratch, "--db whole.db"));
}

TEST_CASE("with several jobs, a kill loses only what was in flight")
{
    const Scratch scratch;
    write_resumable_problem(scratch);
    interrupt(scratch, "tune p.json --budget 40 --seed 2 --jobs 3 --strategy classic --populations 2", 15, SIGKILL, 3);
    const std::size_t calls = lines_of(scratch, "calls").size();
    CHECK(exported(scratch).size() == calls - 3);
    succeed(scratch, "resume --jobs 2");
    const auto rows = exported(scratch);
    CHECK(rows.size() == 40);
    CHECK(std::set(rows.begin(), rows.end()).size() == 40);
    CHECK(lines_of(scratch, "calls").size() == 43);
}

TEST_CASE("while a search runs, others can read its database and a second writer is refused")
{
    const Scratch scratch;
    write_resumable_problem(scratch);
    scratch.write(".ccache/hang", "4");
    const Program program(scratch, {"tune", "p.json"});
    REQUIRE(eventually([&] { return !lines_of(scratch, "pids").empty(); }));
    CHECK(at(succeed(scratch, "status --json").json(), "searches.0.state") == "running");
    CHECK(at(succeed(scratch, "best --json").json(), "trials") == "3");
    for (const char* command : {"resume", "tune p.json"}) {
        const ProgramResult second = run(scratch, command);
        CHECK(second.status == 1);
        CHECK_THAT(second.err, has("is writing it"));
    }
}

TEST_CASE("a finished search goes on only with a larger budget, and as it was defined")
{
    const Scratch scratch;
    write_resumable_problem(scratch);
    succeed(scratch, "tune p.json --budget 5");
    CHECK_THAT(succeed(scratch, "resume").err, has("Nothing was interrupted"));
    CHECK_THAT(run(scratch, "resume --budget 3").err, has("has had 5 trials"));
    CHECK(lines_of(scratch, "calls").size() == 5);
    scratch.write("p.json", support::replace_all(scratch.read("p.json"), "[1, 40]", "[41, 50]"));
    CHECK_THAT(succeed(scratch, "resume --budget 9").err, has("has been edited"));
    CHECK(std::stoi(exported(scratch).at(8).at("x")) <= 40);
}

TEST_CASE("a search that cannot be replayed still goes on without repeating anything")
{
    const Scratch scratch;
    write_resumable_problem(scratch);
    succeed(scratch, "tune p.json --budget 10 --seed 1");
    succeed(scratch, "tune p.json --budget 10 --seed 1");
    succeed(scratch, "resume --search 1 --budget 25");
    const Words calls = lines_of(scratch, "calls");
    CHECK(calls.size() == 35);
    CHECK(std::set(calls.begin(), calls.end()).size() == 35);
}

TEST_CASE("resume makes no database out of a mistyped name")
{
    const Scratch scratch;
    const ProgramResult ended = run(scratch, "resume --db typo.db");
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has("typo.db: no such database"));
    CHECK_FALSE(std::filesystem::exists(scratch / "typo.db"));
}

TEST_CASE("a search follows its folder when that is copied or moved, and leaves the original alone")
{
    const Scratch scratch;
    write_resumable_problem(scratch);
    succeed(scratch, "tune p.json --budget 3");
    const std::string kept = "lamarck-work/p.1/trial-" + at(succeed(scratch, "best --json").json(), "trial");
    const Scratch copy;
    std::filesystem::copy(scratch.path(), copy.path(), std::filesystem::copy_options::recursive);
    succeed(copy, "resume --budget 30");
    CHECK(lines_of(copy, "calls").size() == 30);
    copy.script("measure.sh", "echo t=1");
    CHECK(at(succeed(copy, "best --json").json(), "current") == "false");

    std::filesystem::copy(scratch / "lamarck.db", scratch / "backup.db");
    std::filesystem::create_directory(scratch / "sub");
    for (const std::string name : {"p.json", "measure.sh"}) {
        std::filesystem::rename(scratch / name, scratch / "sub" / name);
    }
    CHECK_THAT(run(scratch, "resume --db backup.db --budget 30").err, has("--problem"));
    succeed(scratch, "resume --db backup.db --budget 30 --problem sub/p.json");
    CHECK(at(succeed(scratch, "best --db backup.db --json").json(), "current") == "true");
    CHECK(std::filesystem::exists(scratch / kept));
}

TEST_CASE("a signal that reaches the stage before it reaches lamarck is not blamed on the configuration")
{
    const Scratch scratch;
    write_resumable_problem(scratch);
    scratch.script("measure.sh", "echo $$ > ../../../pids; exec sleep 1000");
    Program program(scratch, {"tune", "p.json"});
    REQUIRE(eventually([&] { return !lines_of(scratch, "pids").empty(); }));
    const std::string stage = lines_of(scratch, "pids").front();
    ::kill(std::stoi(stage), SIGTERM);
    REQUIRE(eventually([&] { return is_gone(stage); }));
    program.signal(SIGTERM);
    program.wait();
    CHECK(exported(scratch).empty());
}

TEST_CASE("a new limit needs --problem if it is ambiguous, and leaves the other limit in place")
{
    const Scratch scratch;
    write_resumable_problem(scratch);
    scratch.write("q.json", scratch.read("p.json"));
    interrupt(scratch, "tune p.json --budget 6", 3, SIGINT);
    succeed(scratch, "tune q.json --budget 2");
    CHECK_THAT(run(scratch, "resume --budget 9").err, has("say with --problem"));
    CHECK(at(succeed(scratch, "resume --problem p --time 1h --json").json(), "run.trials") == "6");
    CHECK(at(succeed(scratch, "resume --problem p --budget 7 --json").json(), "run.plan.time") == "3600.0");
}
