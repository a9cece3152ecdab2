#include "support/text.hpp"
#include "tests/cli/campaign/fixtures.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/variable.hpp"

#include <set>

using namespace lamarck;
using namespace lamarck::testing;

namespace {

/// Runs the script with a file system of 1 MB in the folder `small`, which only it can see. `grow` makes room there.
std::optional<std::string> run_on_small_disk(const Scratch& scratch, const std::string& body)
{
    std::filesystem::create_directory(scratch / "small");
    std::string said = run_script(scratch,
                                  "mount -t tmpfs -o size=1m none small && echo mounted || exit\n"
                                  "grow() { mount -o remount,size=200m small; }\n" +
                                      body,
                                  {"unshare", "--map-root-user", "--mount"});
    if (!said.starts_with("mounted")) {
        WARN("skipped: this system allows no private mount");
        return std::nullopt;
    }
    return said;
}

/// All are there, none has failed, and at most those that met the full disk were run twice.
void require_whole(const Scratch& scratch, std::size_t trials)
{
    const auto rows = exported(scratch, "--problem p");
    CHECK(std::set(rows.begin(), rows.end()).size() == trials);
    CHECK(std::all_of(rows.begin(), rows.end(), [](const auto& row) { return row.at("status") == "ok"; }));
    const Words calls = lines_of(scratch, "calls");
    CHECK(calls.size() <= std::set(calls.begin(), calls.end()).size() + 1);
}

} // namespace

TEST_CASE("a database that may not grow stops the search, and resume completes it", "[campaign]")
{
    const Scratch scratch;
    write_counting_problem(scratch, "p");
    std::string said = run_script(scratch, "ulimit -f 800; lamarck tune p.json --budget 60 --strategy classic; "
                                           "echo status $?");
    CHECK_THAT(said, has("the disk is full") && has("Best:") && has("lamarck resume") && has("status 1"));
    succeed(scratch, "resume");
    require_whole(scratch, 60);
}

TEST_CASE("a full disk under the database halts a campaign, which can be read and resumed", "[campaign]")
{
    const Variable journal("LAMARCK_JOURNAL", GENERATE("", "rollback"));
    const Scratch scratch;
    write_counting_problem(scratch, "p", 1000, "test $(wc -l < calls) = 5 && cat /dev/zero > small/filler");
    write_counting_problem(scratch, "q");
    if (const auto said = run_on_small_disk(scratch, R"(
lamarck tune p.json q.json --db small/a.db --budget 40 --strategy classic; echo tune $?
lamarck best --db small/a.db; echo best $?
lamarck resume --db small/a.db 2> again; echo resume $?
grow; lamarck resume --db small/a.db > /dev/null 2>&1; echo finally $?
cp small/a.db lamarck.db)")) {
        CHECK_THAT(*said,
                   has("the disk is full") && has("tune 1") && has("best 0") && has("resume 1") && has("finally 0"));
        CHECK(trials_by_search(scratch) == "p 20, q 20");
    }
}

TEST_CASE("a full work folder does not count as a failure of the configuration", "[campaign]")
{
    const Scratch scratch;
    // The first cleans up after itself as a compiler does, and the second says nothing.
    write_counting_problem(
        scratch, "p", 1000,
        GENERATE("test $(wc -l < calls) -lt 4 || head -c 2M /dev/zero > $folder/o || "
                 "{ rm $folder/o; exit 1; }",
                 "test $(wc -l < calls) -lt 4 || head -c 2M /dev/zero > $folder/o 2> /dev/null || exit 1"));
    if (const auto said = run_on_small_disk(scratch, R"(
lamarck tune p.json --work-dir small --budget 8; echo tune $?
lamarck status
grow; lamarck resume; echo resume $?)")) {
        CHECK_THAT(*said, has("no room left in") && has("tune 1") && has("ended: disk_full") && has("resume 0"));
        require_whole(scratch, 8);
    }
}
