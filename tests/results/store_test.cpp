#include "results/exchange/import.hpp"
#include "results/selection.hpp"
#include "results/storage/schema.hpp"
#include "results/writer.hpp"
#include "support/error.hpp"
#include "tests/harness/catch.hpp"
#include "tests/harness/scratch.hpp"

#include <unistd.h>

using namespace lamarck;
using problems::Outcome;
using problems::Status;
using testing::has;

namespace {

const char* const k_problem = R"({"name": "p'; DROP TABLE trial; --", "objective": {"maximize": "rate"},
    "parameters": {"n": [1, 2, 3], "s": ["a'b", "\"q\""]}})";

struct StoredSearch {
    testing::Scratch scratch;
    problems::Problem problem = scratch.problem(k_problem);
    results::Writer writer{scratch / "a b?#%.db"};
    results::Revision revision = writer.revision_for(problem.name, problems::outside_provenance(problem));
    results::SearchKey search = writer.add_search({.revision = revision.key, .definition = problem.definition});
    problems::Configuration configuration{{problems::Gene{1}, problems::Gene{0}}};

    results::Entry entry(const Outcome& outcome) const { return {search, problem, configuration, outcome}; }
};

Outcome rates(const std::vector<double>& values)
{
    Outcome outcome;
    for (const double value : values) {
        outcome.samples.push_back({{"rate", value}});
    }
    return outcome;
}

} // namespace

TEST_CASE("a trial comes back as it was stored, whatever its text")
{
    StoredSearch db;
    Outcome outcome{.status = Status::timeout, .stage = "s'", .message = "\"m\"", .log = std::string("a\0\xff'", 4)};
    outcome.repairs.set("k", problems::Value("x'y"));
    outcome.identity = support::digest_of("i");
    const results::Lineage lineage{ga::Origin::offspring, 2, 7, {results::TrialKey{4}, results::TrialKey{5}}};
    const results::TrialKey key = db.writer.add_trial(db.entry(outcome), lineage);

    const results::Snapshot snapshot(db.scratch / "a b?#%.db");
    const results::Trial trial = snapshot.reader().trial(key);
    CHECK(trial.asked.json().dump() == R"({"n":2,"s":"a'b"})");
    CHECK(trial.outcome.status == Status::timeout);
    CHECK(trial.outcome.log == outcome.log);
    CHECK(trial.outcome.repairs == outcome.repairs);
    CHECK(trial.outcome.identity == outcome.identity);
    CHECK_FALSE(trial.cost);
    CHECK(trial.lineage->generation == 7);
    CHECK(trial.lineage->parents == lineage.parents);
    CHECK(results::select(snapshot.reader(), {}).problem.name == db.problem.name);
}

TEST_CASE("repeats add raw samples to one trial, at full precision, and a failed one fails it")
{
    StoredSearch db;
    const results::Reader& reader = db.writer.reader();
    const results::TrialKey key = db.writer.add_trial(db.entry(rates({0.1 + 0.2})), std::nullopt);
    db.writer.add_repeat(db.entry(rates({9, 5})), key);
    CHECK(reader.trial(key).cost == -5);
    CHECK(reader.trial(key).samples == 3);
    CHECK(reader.samples(key).front().at("rate") == 0.1 + 0.2);

    db.writer.add_repeat(db.entry({.status = Status::wrong_output}), key);
    db.writer.add_repeat(db.entry(rates({7})), key);
    CHECK(reader.tally(db.search) == results::Tally{{Status::wrong_output, 1}});
    CHECK_FALSE(results::best_trial(reader, results::select(reader, {})));
}

TEST_CASE("a reader neither sees unfinished work nor holds up the writer")
{
    StoredSearch db;
    const results::Snapshot before(db.scratch / "a b?#%.db");
    {
        const results::Transaction abandoned = db.writer.begin();
        db.writer.add_trial(db.entry(rates({1})), std::nullopt);
    }
    results::Transaction transaction = db.writer.begin();
    db.writer.add_trial(db.entry(rates({2})), std::nullopt);
    transaction.commit();
    CHECK(before.reader().tally(db.search).empty());
    CHECK(results::total_of(results::Snapshot(db.scratch / "a b?#%.db").reader().tally(db.search)) == 1);
}

TEST_CASE("a second writer is told who the first is, also through a link")
{
    const testing::Scratch scratch;
    {
        const results::Writer first(scratch / "a.db");
        std::filesystem::create_symlink("a.db", scratch / "link.db");
        CHECK_THROWS_WITH(results::Writer(scratch / "link.db"), has("process " + std::to_string(::getpid())));
        CHECK(results::WriteLock::holder(scratch / "a.db"));
    }
    CHECK_FALSE(results::WriteLock::holder(scratch / "a.db"));
    CHECK_NOTHROW(results::Writer(scratch / "a.db"));
}

TEST_CASE("a file that is not ours, or is newer than we are, is refused and left as it was")
{
    const testing::Scratch scratch;
    const auto open = [&](const char* name) {
        return results::Connection(scratch / name, results::Connection::Mode::create);
    };
    scratch.write("text.db", std::string(5000, 'x'));
    open("foreign.db").execute("CREATE TABLE trial (x)");
    results::create_schema(open("newer.db"));
    open("newer.db").execute("PRAGMA user_version = 999");

    const auto [name, complaint] = GENERATE(table<std::string, std::string>(
        {{"text.db", "not a database"}, {"foreign.db", "another program"}, {"newer.db", "upgrade lamarck"}}));
    const std::string before = scratch.read(name);
    CHECK_THROWS_AS(results::Writer(scratch / name), support::InputError);
    CHECK_THROWS_WITH(results::Snapshot(scratch / name), has(name) && has(complaint));
    CHECK(scratch.read(name) == before);
}

TEST_CASE("results are kept apart by platform, recipe and inputs, and found again on a return")
{
    StoredSearch db;
    db.writer.add_trial(db.entry(rates({1})), std::nullopt);
    const problems::Provenance first = db.revision.provenance;
    for (const problems::Provenance& other :
         {problems::Provenance{"elsewhere", first.recipe},
          problems::Provenance{first.platform, support::digest_of("r")},
          problems::Provenance{first.platform, first.recipe, {{"a.c", support::digest_of("c")}}}}) {
        CHECK(db.writer.revision_for(db.problem.name, other).key != db.revision.key);
    }
    CHECK(db.writer.revision_for(db.problem.name, first).key == db.revision.key);
}
