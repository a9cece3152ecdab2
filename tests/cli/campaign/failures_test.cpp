#include "tests/cli/campaign/fixtures.hpp"
#include "tests/harness/catch.hpp"

#include <csignal>

using namespace lamarck;
using namespace lamarck::testing;

TEST_CASE("a writer makes its lock file again when that is removed", "[campaign]")
{
    const Scratch scratch;
    write_counting_problem(scratch, "p");
    const auto program = start_until_call(scratch, "tune p.json --budget 8", 2);
    std::filesystem::remove(scratch / "lamarck.db-lock");
    REQUIRE(eventually([&] { return !lines_of(scratch, "lamarck.db-lock").empty(); }));
    CHECK_THAT(run(scratch, "resume").err, has("is writing it"));
    CHECK_THAT(succeed(scratch, "stop").out, has("Stopped process"));
    CHECK(program->wait().status == 128 + SIGTERM);
}

TEST_CASE("a writer stops when another has taken the place of its lock file", "[campaign]")
{
    const Scratch scratch;
    write_counting_problem(scratch, "p");
    const auto first = start_until_call(scratch, "tune p.json --budget 8", 2);
    first->signal(SIGSTOP);
    std::filesystem::remove(scratch / "lamarck.db-lock");
    const auto second = start_until_call(scratch, "resume", 3);
    first->signal(SIGCONT);
    CHECK(first->wait().status == 128 + SIGTERM);
    CHECK_THAT(succeed(scratch, "stop").out, has("Stopped process"));
    CHECK_THAT(second->wait().out, has("interrupted"));
    succeed(scratch, "resume");
    CHECK(trials_by_search(scratch) == "p 8");
}

TEST_CASE("a problem that keeps failing does not take a raised budget from the others", "[campaign]")
{
    const Scratch scratch;
    write_counting_problem(scratch, "a", 1000, "exit 1");
    write_counting_problem(scratch, "b");
    CHECK(run(scratch, "tune a.json b.json --strategy random --budget 30").status == 1);
    CHECK(run(scratch, "resume --budget 80").status == 1);
    CHECK(trials_by_search(scratch) == "a 20, b 60");
    CHECK_THAT(succeed(scratch, "report --output -").out, has("nothing worked") && has("all failed alike"));
}

TEST_CASE("an evaluation that has taken the rest of the time is named", "[campaign]")
{
    const Scratch scratch;
    write_counting_problem(scratch, "p", 1);
    scratch.write(".ccache/hang", "1");
    CHECK_THAT(run(scratch, "tune p.json --time 4s").err, has("of evaluating x=1") && has("\"timeout\""));
}

TEST_CASE("the report of an interrupted campaign says what is missing, and how to go on", "[campaign]")
{
    const Scratch scratch;
    for (const char* name : {"a", "b", "c"}) {
        write_counting_problem(scratch, name);
    }
    const auto report = [&] { return succeed(scratch, "report --output -").out; };
    const auto program = start_until_call(scratch, "tune a.json b.json c.json --strategy random --budget 12", 6);
    CHECK_THAT(report(), has("The campaign is still running") && has("Search 2 is still running"));
    program->signal(SIGKILL);
    program->wait();
    CHECK_THAT(report(),
               has("Unfinished: b, c (not begun).") && has("Search 2 was interrupted") && has("lamarck resume --db /"));
    succeed(scratch, "tune c.json --budget 1 --db all.db");
    succeed(scratch, "merge lamarck.db --db all.db");
    CHECK_THAT(succeed(scratch, "resume --db all.db").err, has("--search 3 continues it"));
    succeed(scratch, "resume");
    CHECK_THAT(report(), !has("was interrupted") && !has("Unfinished"));
}
