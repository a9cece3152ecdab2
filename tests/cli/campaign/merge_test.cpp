#include "results/merge/merge.hpp"
#include "results/storage/schema.hpp"
#include "support/text.hpp"
#include "tests/cli/campaign/fixtures.hpp"
#include "tests/harness/catch.hpp"

#include <set>

#include <fmt/core.h>

using namespace lamarck;
using namespace lamarck::testing;

namespace {

/// The problem `noisy` has no noise, but is not declared deterministic, so that its searches end with a confirmation.
struct MergeScratch : Scratch {
    MergeScratch()
    {
        write_counting_problem(*this, "p");
        write_counting_problem(*this, "other");
        write("noisy.json", R"({"extends": "p.json", "name": "noisy", "deterministic": false, "baseline": {"x": 16}})");
    }

    void tune(const std::string& arguments) const
    {
        succeed(*this, "tune --strategy classic --population-size 4 " + arguments);
    }

    Words ask(const std::string& database, const std::string& sql) const
    {
        const results::Connection connection(*this / database, results::Connection::Mode::existing);
        Words values;
        for (results::Rows row = connection.query(sql); row.next();) {
            values.emplace_back(row.text(0));
        }
        return values;
    }

    /// A column's values in the order of the rows' uids, with ids replaced by uids.
    Words content(const std::string& database, const std::string& table, const std::string& column) const
    {
        const Words referred = ask(database, fmt::format(R"(SELECT "table" FROM pragma_foreign_key_list('{}') )"
                                                         R"(WHERE "from" = '{}')",
                                                         table, column));
        const std::string value =
            column == "parents" ? "SELECT group_concat(uid) FROM json_each(t.parents) JOIN trial ON trial.id = value"
            : column == "verdict"
                ? "SELECT group_concat(uid || json_remove(value, '$.trial')) FROM "
                  "json_each(t.verdict, '$.entrants') JOIN trial ON trial.id = json_extract(value, '$.trial')"
            : referred.empty() ? "t." + column
                               : fmt::format("SELECT {} FROM {} WHERE id = t.{}", column == "revision" ? "name" : "uid",
                                             referred[0], column);
        return ask(database, fmt::format("SELECT {} || '=' || quote(({})) FROM {} t ORDER BY 1",
                                         table == "revision" ? "name" : "uid", value, table));
    }
};

} // namespace

TEST_CASE("merging knows of every table", "[campaign]")
{
    std::set<std::string> known(results::k_merged_tables.begin(), results::k_merged_tables.end());
    known.insert(results::k_unmerged_tables.begin(), results::k_unmerged_tables.end());
    known.insert(results::k_joined_table);
    std::set<std::string> tables;
    const results::Connection model = results::model_database();
    for (results::Rows row = model.query("SELECT name FROM sqlite_schema WHERE type = 'table'"); row.next();) {
        tables.emplace(row.text(0));
    }
    CHECK(tables == known);
}

TEST_CASE("merging carries every column along, with keys, lineage and race results renumbered", "[campaign]")
{
    const MergeScratch scratch;
    scratch.tune("other.json --budget 7");
    scratch.tune("noisy.json --budget 14 --seed 2 --db far.db");
    // Columns that these searches leave empty must arrive too.
    for (const std::string table : results::k_merged_tables) {
        for (const std::string& column : scratch.ask("far.db", "SELECT name FROM pragma_table_info('" + table + "')")) {
            if (scratch.ask("far.db", fmt::format("SELECT count({}) FROM {}", column, table)) == Words{"0"}) {
                scratch.ask("far.db", fmt::format("UPDATE {} SET {} = 1 WHERE id = 1", table, column));
            }
        }
    }
    const std::string before = scratch.read("far.db");
    CHECK(at(succeed(scratch, "merge far.db --json").json(), "sources.0.trials") == "14");
    CHECK(scratch.read("far.db") == before);
    for (const std::string table : results::k_merged_tables) {
        for (const std::string& column : scratch.ask("far.db", "SELECT name FROM pragma_table_info('" + table +
                                                                   "') WHERE name NOT IN ('id', 'turn', 'merged')")) {
            CAPTURE(table, column);
            const Words theirs = scratch.content("far.db", table, column);
            const Words ours = scratch.content("lamarck.db", table, column);
            CHECK(std::includes(ours.begin(), ours.end(), theirs.begin(), theirs.end()));
        }
    }
    const std::string inputs =
        "SELECT i.name || kind || quote(digest) || quote(stamp) || quote(entries) || quote(suffixes) "
        "FROM input i JOIN revision r ON r.id = revision WHERE r.name = 'noisy' ORDER BY 1";
    CHECK_THAT(support::join(scratch.ask("far.db", inputs), " "), has("p.shfile"));
    CHECK(scratch.ask("lamarck.db", inputs) == scratch.ask("far.db", inputs));
    CHECK(scratch.ask("lamarck.db", "PRAGMA foreign_key_check").empty());
}

TEST_CASE("merging again adds only what is new, by whichever way it comes", "[campaign]")
{
    const MergeScratch scratch;
    scratch.tune("other.json --budget 3");
    scratch.tune("noisy.json --budget 5 --seed 1 --db far.db");
    succeed(scratch, "merge far.db lamarck.db");
    const std::string once = scratch.read("lamarck.db");
    succeed(scratch, "merge far.db --db between.db");
    CHECK_THAT(succeed(scratch, "merge far.db between.db").out,
               has("far.db: nothing new") && has("between.db: nothing new"));
    CHECK(scratch.read("lamarck.db") == once);

    succeed(scratch, "resume --db far.db --budget 12");
    CHECK_THAT(succeed(scratch, "merge far.db between.db").out, has("0 new searches, 7 trials"));
    CHECK(exported(scratch, "--problem noisy") == exported(scratch, "--db far.db"));
    const support::Json here = succeed(scratch, "best --problem noisy --json").json();
    const support::Json there = succeed(scratch, "best --db far.db --json").json();
    for (const char* key : {"config", "sample_count", "baseline.sample_count", "confirmation.entrants.1.runs"}) {
        CHECK(at(here, key) == at(there, key));
    }
}

TEST_CASE("copies that were continued separately are merged without loss or duplicates", "[campaign]")
{
    const MergeScratch scratch;
    scratch.tune("noisy.json --budget 4 --seed 1");
    std::filesystem::copy(scratch / "lamarck.db", scratch / "copy.db");
    const auto count = [&](const char* database) {
        return std::stoi(scratch.ask(database, "SELECT count(*) FROM evaluation").front());
    };
    const int common = count("copy.db");
    succeed(scratch, "resume --budget 6");
    scratch.tune("noisy.json --budget 3 --seed 2 --db copy.db");
    const int expected = count("lamarck.db") + count("copy.db") - common;
    succeed(scratch, "merge copy.db");
    CHECK(count("lamarck.db") == expected);
    CHECK(trials_by_search(scratch) == "noisy 6, noisy 3");
    CHECK(scratch
              .ask("lamarck.db", "SELECT id FROM trial WHERE samples != (SELECT sum(json_array_length(samples)) FROM "
                                 "evaluation WHERE trial = trial.id AND purpose != 'drift')")
              .empty());
}

TEST_CASE("no machine's winner hides a better one, and no other platform hides ours", "[campaign]")
{
    const MergeScratch scratch;
    const auto tune_among = [&](const std::string& values, const std::string& platform, const std::string& database) {
        scratch.write("n.json", fmt::format(R"({{"extends": "noisy.json", "name": "n", "aspects": {{"platform": "{}"}},
            "constraints": ["x in [16, {}]"]}})",
                                            platform, values));
        scratch.tune("n.json --db " + database);
    };
    tune_among("1", "arm", "arm.db");
    tune_among("2, 9", "epyc", "lamarck.db");
    tune_among("9", "epyc", "poor.db");
    // Its last constraint would forbid the other winners.
    std::filesystem::remove(scratch / "n.json");
    succeed(scratch, "merge poor.db arm.db");
    CHECK(at(succeed(scratch, "best --json").json(), "config.x") == "2");
    CHECK(at(succeed(scratch, "best --json").json(), "confirmation.verdict") == "significant gain");
    CHECK(at(succeed(scratch, "best --platform arm --json").json(), "config.x") == "1");
    CHECK(scratch.ask("lamarck.db", "SELECT count(*) FROM revision") == Words{"2"});
}

TEST_CASE("a merge takes all sources or none, and leaves even a killed search's files alone", "[campaign]")
{
    const MergeScratch scratch;
    start_until_call(scratch, "tune p.json --db killed.db --budget 9", 6).reset();
    CHECK(run(scratch, "merge killed.db typo.db").status == 2);
    CHECK_FALSE(std::filesystem::exists(scratch / "lamarck.db"));

    scratch.tune("other.json --budget 2");
    scratch.tune("noisy.json --budget 3 --db broken.db");
    scratch.ask("broken.db", "DELETE FROM trial WHERE id = 2");
    const std::string before = scratch.read("killed.db") + scratch.read("killed.db-wal");
    CHECK_THAT(run(scratch, "merge killed.db broken.db").err, has("broken.db") && has("damaged"));
    CHECK(trials_by_search(scratch) == "other 2");
    CHECK_THAT(run(scratch, "merge lamarck.db").err, has("both the source"));

    succeed(scratch, "merge killed.db");
    CHECK(scratch.read("killed.db") + scratch.read("killed.db-wal") == before);
    CHECK_THAT(succeed(scratch, "resume").err, has("Nothing was interrupted"));
    succeed(scratch, "resume --problem p");
    CHECK(trials_by_search(scratch) == "other 2, p 9");
}
