#include "results/storage/schema.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

#include <set>

#include <fmt/core.h>

namespace lamarck::results {
namespace {

constexpr std::int64_t k_application_id = 0x4C4D524B; // "LMRK"

// SQLite keeps these comments, so `.schema` documents a file for whoever finds it.
constexpr std::string_view k_tables = R"sql(
CREATE TABLE revision ( -- A problem on a platform, in one state of its commands and input files.
    id       INTEGER PRIMARY KEY,
    name     TEXT NOT NULL,
    platform TEXT NOT NULL,
    recipe   TEXT NOT NULL, -- Digest of commands, option names, checks and objective.
    inputs   TEXT NOT NULL, -- JSON: the files that the problem names, with digests of their content.
    roofline TEXT,          -- JSON: the machine's ceilings, and how flops and bytes are counted.
    output   TEXT           -- The baseline's output, where others are compared with it.
) STRICT;

CREATE TABLE search ( -- One run of tune, ask-tell or import, with its resumptions.
    id         INTEGER PRIMARY KEY,
    uid        INTEGER NOT NULL DEFAULT (random()), -- It keeps this number when it is merged into another database.
    merged     INTEGER,       -- Equal for searches that one merge brought, and that knew of each other. NULL for our own.
    revision   INTEGER NOT NULL REFERENCES revision,
    kind       TEXT NOT NULL,
    file       TEXT NOT NULL, -- Where the problem file was.
    definition TEXT NOT NULL, -- JSON: that file, with all that it extends.
    knowledge  TEXT,          -- The .knowledge file that configurations are written into.
    plan       TEXT NOT NULL, -- JSON: strategy, seed, budget.
    machine    TEXT NOT NULL, -- JSON: machine, toolchain, and lamarck's version.
    limits     TEXT NOT NULL, -- Digest of the stages' limits.
    home       TEXT NOT NULL, -- Where this database was, so that paths can follow a folder that is moved or copied.
    started    TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    turn       INTEGER NOT NULL, -- Highest for the search that was started or resumed last.
    seconds    REAL NOT NULL DEFAULT 0,
    winner     INTEGER REFERENCES trial,
    verdict    TEXT,          -- JSON: the final confirmation.
    ending     TEXT           -- NULL while it runs, and after it was killed.
) STRICT;

CREATE TABLE trial ( -- One configuration, with a summary of its evaluations.
    id         INTEGER PRIMARY KEY,
    uid        INTEGER NOT NULL DEFAULT (random()),
    search     INTEGER NOT NULL REFERENCES search,
    config     TEXT NOT NULL, -- JSON: the active parameters as they were asked for, sorted by name.
    repairs    TEXT,          -- JSON: the values that the generator changed.
    status     TEXT NOT NULL,
    cost       REAL,          -- Median objective, negated where it is maximised. NULL unless ok.
    metrics    TEXT NOT NULL, -- JSON: the median of each metric.
    samples    INTEGER NOT NULL,
    stage      TEXT,
    message    TEXT,
    log        TEXT,
    origin     TEXT,
    population INTEGER,
    generation INTEGER,
    parents    TEXT,          -- JSON: ids of trials.
    identity   TEXT,          -- Equal where the generator makes the same of two configurations.
    same_as    INTEGER REFERENCES trial -- Nothing was run; the outcome is a copy of that trial's.
) STRICT;
CREATE INDEX trial_by_search ON trial (search);

CREATE TABLE evaluation ( -- In the order in which the results came.
    id      INTEGER PRIMARY KEY,
    uid     INTEGER NOT NULL DEFAULT (random()),
    trial   INTEGER NOT NULL REFERENCES trial,
    search  INTEGER NOT NULL REFERENCES search,
    purpose TEXT NOT NULL,
    asks    INTEGER NOT NULL, -- How often the strategy had been asked by then, for replaying it.
    status  TEXT NOT NULL,
    samples TEXT NOT NULL,    -- JSON: the raw metrics of each run.
    warmups TEXT,             -- JSON: the same of the runs that do not count.
    seconds REAL NOT NULL,    -- Spent in the stages.
    node    TEXT,             -- The Slurm node that measured it, or several with commas between.
    wall    REAL NOT NULL,    -- Median wall time of the samples; 0 if someone else measured.
    ended   REAL NOT NULL     -- Seconds into the search.
) STRICT;
CREATE INDEX evaluation_by_trial ON evaluation (trial);

CREATE TABLE campaign ( -- One run of tune, with the limits that its problems share.
    id      INTEGER PRIMARY KEY,
    budget  INTEGER,
    seconds REAL,
    until   INTEGER -- Seconds since 1970.
) STRICT;

CREATE TABLE part ( -- One problem of a campaign. The columns that a search has too serve to begin that search.
    campaign   INTEGER NOT NULL REFERENCES campaign,
    position   INTEGER NOT NULL,
    name       TEXT NOT NULL,
    file       TEXT NOT NULL,
    definition TEXT NOT NULL,
    plan       TEXT NOT NULL,
    home       TEXT NOT NULL,
    search     INTEGER REFERENCES search, -- NULL until it has begun.
    due        INTEGER NOT NULL, -- 1 while it has its turn or waits for it.
    fault      TEXT,             -- What kept it from beginning or going on.
    PRIMARY KEY (campaign, position)
) STRICT;

CREATE TABLE diagnosis ( -- One run of diagnose. Its remedies are tried by an ordinary search.
    id       INTEGER PRIMARY KEY,
    uid      INTEGER NOT NULL DEFAULT (random()),
    name     TEXT NOT NULL, -- Of the problem.
    platform TEXT NOT NULL,
    made     TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ')),
    findings TEXT NOT NULL  -- JSON: hot spots, their metrics, and what the rules made of them.
) STRICT;
)sql";

constexpr std::string_view k_other_file = "name a file that lamarck wrote, or a new one, with --db";

[[noreturn]] void refuse_damaged(const Connection& connection, std::string_view finding)
{
    throw support::InputError(fmt::format("{}: this database is damaged ({}); restore it from a copy, or salvage it "
                                          "with the .recover command of sqlite3",
                                          connection.file().string(), finding));
}

void require_ours(const Connection& connection, std::int64_t application, std::int64_t version)
{
    if (application != k_application_id) {
        throw support::InputError(
            fmt::format("{}: this database belongs to another program; {}", connection.file().string(), k_other_file));
    }
    if (version > k_schema_version) {
        throw support::InputError(fmt::format("{}: a newer lamarck wrote this database (schema version {}, and this "
                                              "program knows {}); upgrade lamarck",
                                              connection.file().string(), version, k_schema_version));
    }
}

std::set<std::string> qualified_columns(const Connection& connection)
{
    std::set<std::string> names;
    for (Rows row = connection.query("SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c "
                                     "WHERE t.type = 'table'");
         row.next();) {
        names.emplace(row.text(0));
    }
    return names;
}

std::set<std::string> columns_of_schema_1()
{
    const Connection model("the schema", Connection::Mode::scratch);
    model.execute(std::string(k_tables));
    return qualified_columns(model);
}

void require_columns(const Connection& connection, std::int64_t version)
{
    static const std::set<std::string> k_expected = qualified_columns(model_database());
    const std::set<std::string> found = qualified_columns(connection);
    for (const std::string& name : version == 1 ? columns_of_schema_1() : k_expected) {
        if (!found.contains(name)) {
            refuse_damaged(connection, "it lacks the column " + name);
        }
    }
}

} // namespace

// SQLite appends an added column to the table's text, where only this form of comment is safe.
const std::string_view k_additions_of_schema_2 = R"sql(
ALTER TABLE revision ADD folder    TEXT /* The problem's folder when the paths in `input` were seen. */;
ALTER TABLE revision ADD variables TEXT /* The inherited ones, a line each, with short digests of their values. */;
ALTER TABLE revision ADD gap       TEXT /* Why `input` may be incomplete. */;
ALTER TABLE revision ADD used      TEXT /* The names in its own folder that a run has used, a line each. */;
ALTER TABLE revision ADD units     TEXT /* JSON: those that the program has printed, in which its metrics are stored. */;
ALTER TABLE revision ADD cause     TEXT /* Why its results do not go with those before it. */;
ALTER TABLE trial ADD corrected REAL /* Its cost had the machine kept its first speed. NULL unless that has changed. */;
CREATE INDEX search_by_revision ON search (revision, kind);

CREATE TABLE input ( -- A path that a stage was seen to use outside its evaluation's folder.
    revision INTEGER NOT NULL REFERENCES revision,
    name     TEXT NOT NULL,
    kind     TEXT NOT NULL, -- file, link, folder, listing, missing or other; or output or built, which are no inputs.
    digest   TEXT,          -- Of a file's content, or of the path in a link.
    stamp    INTEGER,       -- Of the file's size and times. While it stays, the file is not read again.
    entries  TEXT,          -- Of a listing, each followed by a slash.
    suffixes TEXT,          -- The endings of the entries that count, likewise.
    remote   INTEGER,       -- 1 if the nodes have another file there than lamarck's own machine.
    PRIMARY KEY (revision, name)
) STRICT, WITHOUT ROWID;
)sql";

std::int64_t schema_version(const Connection& connection)
{
    return connection.integer("PRAGMA user_version");
}

void check_header(const Connection& connection)
{
    using namespace std::string_view_literals;
    const std::string header = connection.header();
    if (header.empty()) {
        return;
    }
    if (!header.starts_with("SQLite format 3\0"sv)) {
        throw support::InputError(
            fmt::format("{}: file is not a database; {}", connection.file().string(), k_other_file));
    }
    // The offsets are those of SQLite's file format.
    const auto number_at = [&](std::size_t offset) {
        std::int64_t number = 0;
        for (const char byte : header.substr(offset, 4)) {
            number = number * 256 + static_cast<unsigned char>(byte);
        }
        return number;
    };
    if (header.size() < 100) {
        refuse_damaged(connection, "it ends within its header");
    }
    if (const bool has_tables = number_at(40) != 0; has_tables || number_at(68) != 0) {
        require_ours(connection, number_at(68), number_at(60));
    }
}

bool has_schema(const Connection& connection)
{
    Rows row = connection.query("SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
                                "FROM pragma_application_id, pragma_user_version");
    row.next();
    if (row.integer(0) == 0 && row.integer(2) == 0) {
        return false;
    }
    require_ours(connection, row.integer(0), row.integer(1));
    require_columns(connection, row.integer(1));
    return true;
}

void check_pages(const Connection& connection)
{
    if (Rows row = connection.query("PRAGMA quick_check(1)"); row.next() && row.text(0) != "ok") {
        refuse_damaged(connection, support::split_lines(row.text(0)).back());
    }
}

Connection model_database()
{
    Connection model("the schema", Connection::Mode::scratch);
    create_schema(model);
    return model;
}

void create_schema(const Connection& connection)
{
    Transaction transaction(connection, Transaction::Kind::write);
    connection.execute(fmt::format("{}{} PRAGMA application_id = {}; PRAGMA user_version = {};", k_tables,
                                   k_additions_of_schema_2, k_application_id, k_schema_version));
    transaction.commit();
}

} // namespace lamarck::results
