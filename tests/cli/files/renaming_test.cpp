#include "tests/cli/campaign/fixtures.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/variable.hpp"

#include <csignal>

#include <sys/xattr.h>

using namespace lamarck;
using namespace lamarck::testing;
namespace fs = std::filesystem;

namespace {

/// The search's own stage runs `action` in its fourth call.
ProgramResult tune_with_action(const Scratch& scratch, const std::string& action)
{
    fs::create_directories(scratch / "a");
    fs::create_directories(scratch / "b");
    write_counting_problem(scratch, "p", 1000, "if [ $(wc -l < calls) = 4 ]; then " + action + "; fi");
    return succeed(scratch, "tune p.json --db a/x.db --budget 8 --seed 1");
}

bool has_extended_attributes(const Scratch& scratch)
{
    return ::setxattr(scratch.path().c_str(), "user.test", "1", 1, 0) == 0;
}

} // namespace

TEST_CASE("a search follows its database", "[files]")
{
    const Variable journal("LAMARCK_JOURNAL", GENERATE("", "rollback"));
    for (const auto& [action, place] :
         std::vector<std::pair<std::string, std::string>>{{"mv a/x.db a/night.db", "a/night.db"},
                                                          {"mv a/x.db b", "b/x.db"},
                                                          {"mv a c", "c/x.db"},
                                                          {"mv a/x.db b/1.db; sleep 0.2; mv b/1.db b/2.db", "b/2.db"},
                                                          {"mv a/x.db b; rm -f a/*", "b/x.db"},
                                                          {"rm -f a/*", "a/x.db"},
                                                          {"rm -rf a", "x.db"},
                                                          {"echo other > b/o; mv b/o a/x.db", "a/x-2.db"}}) {
        INFO(action);
        const Scratch scratch;
        const ProgramResult ended = tune_with_action(scratch, action);
        CHECK_THAT(ended.out, has("Best:"));
        CHECK((place == "a/x.db" || ended.err.find(place) != std::string::npos));
        for (const auto& entry : fs::recursive_directory_iterator(scratch.path())) {
            CHECK_THAT(entry.path().filename().string(), !has(".db-"));
        }
        CHECK(trials_by_search(scratch, "--db " + place) == "p 8");
    }
}

TEST_CASE("both names can be used while a renamed database waits for a long evaluation", "[files]")
{
    const Scratch scratch;
    write_counting_problem(scratch, "p");
    const auto program = start_until_call(scratch, "tune p.json --budget 8", 4);
    fs::rename(scratch / "lamarck.db", scratch / "night.db");
    REQUIRE((has_extended_attributes(scratch) || eventually([&] { return !fs::exists(scratch / "lamarck.db-lock"); })));
    CHECK_THAT(run(scratch, "resume --db night.db").err, has("is writing it"));
    scratch.write("rows.csv", "y,time\n1,2\n2,3\n");
    succeed(scratch, "import rows.csv");
    CHECK(trials_by_search(scratch, "--db night.db") == "p 3");
    program->signal(SIGKILL);
    program->wait();
    CHECK(trials_by_search(scratch) == "rows 2");
    succeed(scratch, "resume --db night.db");
    CHECK(trials_by_search(scratch, "--db night.db") == "p 8");
}

TEST_CASE("a database finds the log that a killed search left under its old name", "[files]")
{
    const Scratch scratch;
    if (!has_extended_attributes(scratch)) {
        WARN("skipped: the file system has no extended attributes");
        return;
    }
    write_counting_problem(scratch, "p");
    const auto program = start_until_call(scratch, "tune p.json --budget 8", 4);
    fs::create_hard_link(scratch / "lamarck.db", scratch / "night.db");
    CHECK_THAT(run(scratch, "resume --db night.db").err, has("is writing it as"));
    program->signal(SIGKILL);
    program->wait();
    fs::remove(scratch / "lamarck.db");
    CHECK(trials_by_search(scratch, "--db night.db") == "p 3");
}
