#include "results/storage/sqlite.hpp"
#include "support/local_time.hpp"
#include "support/random.hpp"
#include "support/text.hpp"
#include "tests/cli/campaign/fixtures.hpp"
#include "tests/harness/catch.hpp"

#include <csignal>
#include <thread>

using namespace lamarck;
using namespace lamarck::testing;

namespace {

struct ThreeProblems : Scratch {
    ThreeProblems()
    {
        for (const char* name : {"a", "b", "c"}) {
            write_counting_problem(*this, name);
        }
    }
};

const std::string k_tune_all = "tune a.json b.json c.json --seed 1 --strategy classic ";

std::string seconds_from_now(int seconds)
{
    return support::format_universal_time(std::time(nullptr) + seconds);
}

} // namespace

TEST_CASE("problems share a budget in order, and each gets its result", "[campaign]")
{
    const ThreeProblems scratch;
    const ProgramResult ended = succeed(scratch, k_tune_all + "--budget 10 --json");
    CHECK(trials_by_search(scratch) == "a 4, b 3, c 3");
    CHECK(at(ended.json(), "ended") == "complete");
    CHECK(at(ended.json(), "problems.1.problem") == "b");
    CHECK(at(ended.json(), "problems.1.ended") == "budget");
    CHECK(at(ended.json(), "problems.2.config") == at(succeed(scratch, "best --problem c --json").json(), "config"));
    CHECK_THAT(succeed(scratch, "resume").err, has("Nothing was interrupted"));
    CHECK_THAT(succeed(scratch, "status").out, has("Campaign 1 is complete: 10 evaluations for a, b, c"));
    CHECK(lines_of(scratch, "calls").size() == 10);
}

TEST_CASE("what a problem leaves unused goes to those after it, and to those before", "[campaign]")
{
    const ThreeProblems scratch;
    const auto [small, expected] = GENERATE(table<std::string, std::string>(
        {{"a", "a 2, b 14, c 14"}, {"b", "a 10, b 2, c 18"}, {"c", "a 14, b 14, c 2"}}));
    write_counting_problem(scratch, small, 2);
    CHECK_THAT(succeed(scratch, k_tune_all + "--budget 30").out, has("exhausted"));
    CHECK(trials_by_search(scratch) == expected);
}

TEST_CASE("a problem that fails costs the others nothing, and the exit status shows it", "[campaign]")
{
    const ThreeProblems scratch;
    SECTION("all its evaluations fail")
    {
        write_counting_problem(scratch, "a", 1000, "echo no licence >&2; exit 1");
        const ProgramResult ended = run(scratch, k_tune_all + "--budget 50");
        CHECK(ended.status == 1);
        CHECK_THAT(ended.err, has("no licence"));
        CHECK(trials_by_search(scratch) == "a 10, b 20, c 20");
    }
    SECTION("its files go missing before its turn, and come back")
    {
        scratch.write("b.csv", "x,time\n1,5\n2,4\n");
        scratch.write("b.json", R"({"deterministic": true, "parameters": {"x": [1, 2]}, "table": "b.csv"})");
        write_counting_problem(scratch, "a", 1000, "test -e b.csv && mv b.csv away.csv");
        const ProgramResult ended = run(scratch, k_tune_all + "--budget 9 --json");
        CHECK(ended.status == 1);
        CHECK_THAT(at(ended.json(), "problems.1.error"), has("b.csv"));
        CHECK(trials_by_search(scratch) == "a 3, c 6");
        CHECK_THAT(succeed(scratch, "status").out, has("b was given up") && has("b.csv"));
        std::filesystem::rename(scratch / "away.csv", scratch / "b.csv");
        succeed(scratch, "resume --budget 11");
        CHECK(trials_by_search(scratch) == "a 3, c 6, b 2");
    }
}

TEST_CASE("every problem is checked before anything is run or stored", "[campaign]")
{
    const ThreeProblems scratch;
    const auto [text, complaint] = GENERATE(
        table<std::string, std::string>({{R"({"parameters": {"x": [1, 2]}, "stagse": []})", "stagse"},
                                         {R"({"parameters": {"x": [1, 2]}})", "nothing to run"},
                                         {R"({"extends": "a.json", "name": "c", "constraints": ["x < 0"]})", "x < 0"},
                                         {R"({"parameters": {"x": [1, 2]}, "table": "typo.csv"})", "typo.csv"},
                                         {R"({"extends": "a.json", "name": "a"})", "in this campaign already"}}));
    scratch.write("c.json", text);
    const ProgramResult ended = run(scratch, k_tune_all);
    CHECK(ended.status == 2);
    CHECK_THAT(ended.err, has("c.json") && has(complaint));
    CHECK_FALSE(std::filesystem::exists(scratch / "calls"));
    CHECK_FALSE(std::filesystem::exists(scratch / "lamarck.db"));
}

TEST_CASE("limits that cannot be kept are refused", "[campaign]")
{
    const ThreeProblems scratch;
    CHECK_THAT(run(scratch, k_tune_all + "--budget 2").err, has("for all 3 problems together"));
    CHECK_THAT(run(scratch, k_tune_all + "--until 8h").err, has("--until cannot be '8h'") && has("--time"));
    CHECK_THAT(run(scratch, k_tune_all + "--until 2001-01-01T07:00").err, has("that has passed"));
    CHECK_FALSE(std::filesystem::exists(scratch / "lamarck.db"));
}

TEST_CASE("resume continues a whole campaign, with the problems that had not begun", "[campaign]")
{
    const ThreeProblems scratch;
    const int signal = GENERATE(SIGINT, SIGKILL);
    const auto program = start_until_call(scratch, k_tune_all + "--budget 12", 7);
    CHECK_THAT(succeed(scratch, "status").out, has("Campaign 1 is running") && has("waiting"));
    CHECK(at(succeed(scratch, "best --problem b --json").json(), "trials") == "2");
    CHECK_THAT(run(scratch, "best --problem c").err, has("has not begun"));
    program->signal(signal);
    CHECK(program->wait().status == 128 + signal);
    CHECK(at(succeed(scratch, "status --json").json(), "campaigns.0.state") == "interrupted");

    const Scratch copy;
    std::filesystem::copy(scratch.path(), copy.path(), std::filesystem::copy_options::recursive);
    succeed(copy, "resume");
    CHECK(trials_by_search(copy) == "a 4, b 4, c 4");
    CHECK(lines_of(copy, "calls").size() == 13);
    CHECK(lines_of(scratch, "calls").size() == 7);
}

TEST_CASE("a larger budget is shared anew, also across a kill, and one problem can get more alone", "[campaign]")
{
    const ThreeProblems scratch;
    succeed(scratch, k_tune_all + "--budget 6");
    CHECK_THAT(run(scratch, "resume --budget 5").err, has("campaign has had 6 trials"));
    start_until_call(scratch, "resume --budget 15", 8).reset();
    succeed(scratch, "resume");
    CHECK(trials_by_search(scratch) == "a 5, b 5, c 5");
    CHECK(at(succeed(scratch, "resume --problem b --budget 9 --json").json(), "run.trials") == "9");
    CHECK(at(succeed(scratch, "status --json").json(), "campaigns.0.budget") == "19");
    succeed(scratch, "resume --budget 23");
    CHECK(trials_by_search(scratch) == "a 7, b 9, c 7");
}

TEST_CASE("a problem that has not begun can be resumed alone, and takes only its share", "[campaign]")
{
    const ThreeProblems scratch;
    start_until_call(scratch, k_tune_all + "--budget 12", 2).reset();
    succeed(scratch, "resume --problem c");
    CHECK(trials_by_search(scratch) == "a 1, c 4");
    succeed(scratch, "resume");
    CHECK(trials_by_search(scratch) == "a 4, c 4, b 4");
}

TEST_CASE("a deadline is shared, ends evaluations that hang, and can be moved", "[campaign]")
{
    const ThreeProblems scratch;
    scratch.write(".ccache/hang", "1");
    const std::string deadline = seconds_from_now(3);
    run(scratch, "tune a.json b.json --until " + deadline);
    const support::Json status = succeed(scratch, "status --json").json();
    CHECK(at(status, "campaigns.0.until") == deadline);
    CHECK(at(status, "campaigns.0.budget") == "null");
    CHECK(at(status, "campaigns.0.state") == "complete");
    CHECK(at(status, "searches.0.state") == "time");
    CHECK(std::stod(at(status, "searches.0.plan.time")) <= 1.5);
    CHECK(seconds_from_now(1) >= deadline);

    std::filesystem::remove(scratch / ".ccache/hang");
    succeed(scratch, "resume --budget 6 --until " + seconds_from_now(3600));
    CHECK(trials_by_search(scratch) == "a 3, b 3");
}

TEST_CASE("after its deadline, resume only confirms what there is", "[campaign]")
{
    const ThreeProblems scratch;
    start_until_call(scratch, k_tune_all + "--until " + seconds_from_now(3600), 4).reset();
    results::Connection(scratch / "lamarck.db", results::Connection::Mode::existing)
        .run("UPDATE campaign SET until = 1");
    const ProgramResult ended = run(scratch, "resume");
    CHECK_THAT(ended.err, has("has passed") && has("later --until"));
    CHECK_THAT(ended.out, has("the time is up") && has("nothing was left for it"));
    CHECK(trials_by_search(scratch) == "a 3");
    succeed(scratch, "resume --budget 9");
    CHECK(trials_by_search(scratch) == "a 3, b 3, c 3");
}

TEST_CASE("each problem's share of the time ends with its confirmation", "[campaign]")
{
    const Scratch scratch;
    for (const std::string name : {"a", "b"}) {
        write_counting_problem(scratch, name, 100'000);
        scratch.write(name + ".json", support::replace_all(scratch.read(name + ".json"), R"("deterministic": true)",
                                                           R"("baseline": {"x": 16})"));
    }
    const support::Json answer = succeed(scratch, "tune a.json b.json --time 12s --strategy random --json").json();
    for (const std::string problem : {"problems.0.", "problems.1."}) {
        CHECK(at(answer, problem + "ended") == "time");
        CHECK(at(answer, problem + "confirmation.verdict") == "significant gain");
    }
}

TEST_CASE("a campaign that is killed at random moments comes to the same results", "[campaign]")
{
    const ThreeProblems scratch;
    const std::string command = k_tune_all + "--budget 120";
    start_until_call(scratch, command, 1).reset();
    support::Random random(3);
    for (int kills = 0; kills < 15; ++kills) {
        const Program program(scratch, {"resume"});
        std::this_thread::sleep_for(std::chrono::milliseconds(random.below(120)));
    }
    succeed(scratch, "resume");
    succeed(scratch, command + " --db whole.db");
    for (const std::string name : {"a", "b", "c"}) {
        CHECK(exported(scratch, "--problem " + name) == exported(scratch, "--db whole.db --problem " + name));
    }
}
