#include "results/exchange/import.hpp"
#include "results/storage/file_system.hpp"
#include "results/storage/schema.hpp"
#include "results/writer.hpp"
#include "support/files.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"
#include "tests/harness/variable.hpp"

#include <atomic>
#include <sstream>
#include <thread>

using namespace lamarck;
using results::Connection;
using testing::has;
namespace fs = std::filesystem;

namespace {

struct Store {
    explicit Store(const testing::Scratch& scratch, const std::string& name = "a.db")
        : problem(scratch.problem(R"({"parameters": {"n": [1, 2, 3]}})")), writer(scratch / name),
          search(writer.add_search({.revision = writer.revision_for("p", problems::outside_provenance(problem)).key,
                                    .definition = problem.definition}))
    {
    }

    void add(int count, std::size_t log_bytes = 300)
    {
        const problems::Outcome outcome{.status = problems::Status::run_failed, .log = std::string(log_bytes, 'x')};
        const problems::Configuration configuration{{problems::Gene{1}}};
        results::Transaction transaction = writer.begin();
        for (int added = 0; added < count; ++added) {
            writer.add_trial({search, problem, configuration, outcome}, std::nullopt);
        }
        transaction.commit();
    }

    problems::Problem problem;
    results::Writer writer;
    results::SearchKey search;
};

std::int64_t trials_in(const results::Snapshot& snapshot)
{
    return snapshot.reader().connection().integer("SELECT count(*) FROM trial");
}

/// The database with its journals. Shared memory holds nothing that lasts.
std::string lasting_bytes(const testing::Scratch& scratch, const std::string& name)
{
    std::string bytes;
    for (const char* suffix : {"", "-wal", "-journal"}) {
        bytes += fs::exists(scratch / (name + suffix)) ? suffix + scratch.read(name + suffix) : "";
    }
    return bytes;
}

/// As a crash would leave them.
void copy_with_journals(const testing::Scratch& scratch, const std::string& from, const std::string& to)
{
    for (const char* suffix : {"", "-wal", "-journal"}) {
        if (fs::exists(scratch / (from + suffix))) {
            scratch.write(to + suffix, scratch.read(from + suffix));
        }
    }
}

void require_refusal(const testing::Scratch& scratch, const std::string& name, const std::string& complaint)
{
    const std::string before = lasting_bytes(scratch, name);
    CHECK_THROWS_AS(results::Writer(scratch / name), support::InputError);
    CHECK_THROWS_WITH(results::Writer(scratch / name), has(name) && has(complaint));
    CHECK_THROWS_WITH(results::Snapshot(scratch / name), has(name) && has(complaint));
    CHECK(support::digest_of(lasting_bytes(scratch, name)) == support::digest_of(before));
}

} // namespace

TEST_CASE("a database that is cut off or overwritten anywhere is refused untouched", "[campaign]")
{
    const testing::Variable journal("LAMARCK_JOURNAL", GENERATE("", "rollback"));
    const testing::Scratch scratch;
    Store(scratch).add(60);
    const std::string whole = scratch.read("a.db");
    for (const std::size_t size : {1U, 15U, 50U, 100U, 4095U}) {
        CAPTURE(size);
        scratch.write("cut.db", whole.substr(0, size));
        require_refusal(scratch, "cut.db", "");
    }
    for (std::size_t page = 4096; page < whole.size(); page += 4096) {
        CAPTURE(page);
        scratch.write("cut.db", whole.substr(0, page));
        require_refusal(scratch, "cut.db", "copy");
        scratch.write("hit.db", std::string(whole).replace(page, 4096, 4096, 'Z'));
        require_refusal(scratch, "hit.db", "copy");
    }
    Connection(scratch / "a.db", Connection::Mode::existing).execute("DROP TABLE evaluation");
    require_refusal(scratch, "a.db", "lacks the column evaluation.");
}

TEST_CASE("a refused database keeps the journal that a crash has left", "[campaign]")
{
    const testing::Scratch scratch;
    SECTION("another program's")
    {
        const Connection other(scratch / "a.db", Connection::Mode::create);
        other.execute(GENERATE("PRAGMA journal_mode = WAL; CREATE TABLE t (x)",
                               "CREATE TABLE t (x); PRAGMA cache_size = 1; BEGIN; "
                               "INSERT INTO t VALUES (zeroblob(300000))"));
        copy_with_journals(scratch, "a.db", "b.db");
        require_refusal(scratch, "b.db", "another program");
    }
    SECTION("a newer lamarck's")
    {
        const Store store(scratch);
        store.writer.reader().connection().execute("PRAGMA user_version = 1000");
        copy_with_journals(scratch, "a.db", "b.db");
        require_refusal(scratch, "b.db", "upgrade lamarck");
    }
    SECTION("a damaged one")
    {
        Store(scratch).add(200);
        Store store(scratch);
        copy_with_journals(scratch, "a.db", "b.db");
        std::string bytes = scratch.read("b.db");
        scratch.write("b.db", bytes.replace(bytes.size() - 8192, 8192, 8192, 'Z'));
        require_refusal(scratch, "b.db", "copy");
    }
}

TEST_CASE("the file systems of clusters are known for what they are", "[campaign]")
{
    CHECK(results::network_file_system(0x6969) == "NFS");
    CHECK(results::network_file_system(0x0BD00BD0) == "Lustre");
    CHECK(results::network_file_system(0xFF534D42) == "CIFS");
    CHECK_FALSE(results::network_file_system(0xEF53));     // ext4
    CHECK_FALSE(results::network_file_system(0x01021994)); // tmpfs
    CHECK(results::network_file_system(0x12345678) == "of an unknown kind");
    const std::string exports = "/srv/my\\040data\t*(rw,sync)\n/scratch\tnode1(rw)\n";
    CHECK(results::is_exported("/scratch/a", std::istringstream(exports)));
    CHECK(results::is_exported("/srv/my data", std::istringstream(exports)));
    CHECK_FALSE(results::is_exported("/scratch2", std::istringstream(exports)));
    const testing::Variable journal("LAMARCK_JOURNAL", "rolback");
    CHECK_THROWS_WITH(results::why_shared("a.db"), has("'rolback'") && has("rollback"));
}

TEST_CASE("a shared database has a rollback journal, whatever it had before, and says so", "[campaign]")
{
    const testing::Scratch scratch;
    {
        Store local(scratch);
        local.add(3);
        CHECK_FALSE(local.writer.caution());
        copy_with_journals(scratch, "a.db", "moved.db");
    }
    {
        const testing::Variable journal("LAMARCK_JOURNAL", "rollback");
        Store shared(scratch, "moved.db");
        CHECK(trials_in(results::Snapshot(scratch / "moved.db")) == 3);
        shared.add(2);
        CHECK_THAT(shared.writer.caution().value(), has("rollback journal"));
        CHECK_FALSE(fs::exists(scratch / "moved.db-wal"));
        CHECK_FALSE(fs::exists(scratch / "moved.db-shm"));
    }
    const Store local_again(scratch, "moved.db");
    CHECK(fs::exists(scratch / "moved.db-wal"));
    CHECK(trials_in(results::Snapshot(scratch / "moved.db")) == 5);
}

TEST_CASE("with a rollback journal, no reader keeps a result from being committed", "[campaign]")
{
    const testing::Variable journal("LAMARCK_JOURNAL", "rollback");
    const testing::Scratch scratch;
    Store store(scratch);
    store.add(2);
    SECTION("ours holds no lock")
    {
        const results::Snapshot slow(scratch / "a.db");
        CHECK(Connection(scratch / "a.db", Connection::Mode::existing).execute_unless_busy("BEGIN EXCLUSIVE; COMMIT"));
        store.add(1);
        CHECK(trials_in(slow) == 2);
    }
    SECTION("another program's is overtaken")
    {
        const Connection notebook(scratch / "a.db", Connection::Mode::existing);
        results::Rows forgotten = notebook.query("SELECT id FROM trial");
        REQUIRE(forgotten.next());
        store.add(1);
        CHECK(trials_in(results::Snapshot(scratch / "a.db")) == 3);
    }
    results::check_pages(store.writer.reader().connection());
}

TEST_CASE("readers that always overlap do not let the log grow for ever", "[campaign]")
{
    const testing::Scratch scratch;
    Store store(scratch);
    {
        const results::Snapshot first(scratch / "a.db");
        store.add(40, 1 << 20);
    }
    const auto log_bytes = [&] { return support::stamp_of(scratch / "a.db-wal").size; };
    REQUIRE(log_bytes() > 40 << 20);
    std::atomic<bool> is_over = false;
    std::thread readers([&] {
        for (auto last = std::make_unique<results::Snapshot>(scratch / "a.db"); !is_over;) {
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
            last = std::make_unique<results::Snapshot>(scratch / "a.db");
        }
    });
    CHECK(testing::eventually([&] {
        store.add(1);
        return log_bytes() < 10 << 20;
    }));
    is_over = true;
    readers.join();
}

TEST_CASE("a writer on another host is known by its heartbeat where locks do not reach", "[campaign]")
{
    const testing::Variable journal("LAMARCK_JOURNAL", "rollback");
    const testing::Scratch scratch;
    Store(scratch).add(1);
    const fs::path lock = scratch.write("a.db-lock", "process 7 on elsewhere\n");
    std::atomic<bool> is_alive = true;
    std::thread heartbeat([&] {
        for (; is_alive; std::this_thread::sleep_for(std::chrono::milliseconds(50))) {
            fs::last_write_time(lock, fs::file_time_type::clock::now());
        }
    });
    CHECK(results::WriteLock::holder(scratch / "a.db") == "process 7 on elsewhere");
    CHECK_THROWS_WITH(results::Writer(scratch / "a.db"), has("process 7 on elsewhere is writing it"));
    CHECK(trials_in(results::Snapshot(scratch / "a.db")) == 1);
    results::WriteLock::ask_to_stop(scratch / "a.db");
    CHECK_THAT(scratch.read("a.db-lock"), has("stop"));
    is_alive = false;
    heartbeat.join();

    const support::Flag stop;
    const results::Writer successor(scratch / "a.db", &stop);
    CHECK_THAT(scratch.read("a.db-lock"), !has("stop"));
    // Should it be taken for dead in its turn, it gives way.
    scratch.write("a.db-lock", "process 8 on elsewhere\n");
    CHECK(testing::eventually([&] { return stop.is_raised(); }));
}
