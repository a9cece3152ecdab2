#include "results/reader.hpp"

#include "results/columns.hpp"
#include "results/opening.hpp"
#include "results/storage/lock.hpp"
#include "results/storage/moves.hpp"
#include "support/error.hpp"
#include "support/secrets.hpp"

#include <queue>

#include <fmt/core.h>

namespace lamarck::results {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view k_in_revision = "search IN (SELECT id FROM search WHERE revision = ?1)";

std::optional<support::Digest> maybe_digest(const Rows& row, int column)
{
    return row.is_null(column) ? std::nullopt : std::optional(digest_from(row.text(column)));
}

Revision revision_from(const Rows& row)
{
    return {RevisionKey{row.integer(0)},
            std::string(row.text(1)),
            {std::string(row.text(2)), digest_from(row.text(3)), inputs_from(row.text(4))},
            std::string(row.text(5)),
            std::string(row.text(6))};
}

Search search_from(const Rows& row)
{
    return {SearchKey{row.integer(0)},
            RevisionKey{row.integer(1)},
            kind_from(row.text(2)),
            {json_from(row.text(4)), row.text(3)},
            row.is_null(5) ? std::nullopt : std::optional<std::string>(row.text(5)),
            plan_from(row.text(6)),
            json_from(row.text(7)),
            digest_from(row.text(8)),
            std::string(row.text(10)),
            row.real(11),
            row.maybe<TrialKey>(12),
            row.is_null(13) ? std::nullopt : std::optional(stop_reason_from(row.text(13))),
            row.is_null(14) ? std::nullopt : std::optional(RaceResult::from_json(json_from(row.text(14))))};
}

void follow_move(Search& search, const Move& move)
{
    if (move.home != move.here) {
        move.follow(search.definition.file);
        // What has the name of a merged search's folder here belongs to another search.
        search.has_foreign_folder = search.merged || !move.follow(search.plan.work_folder);
        if (fs::path parent = search.plan.work_folder.parent_path(); search.has_foreign_folder && move.follow(parent)) {
            search.plan.work_folder = parent / search.plan.work_folder.filename();
        }
    }
}

std::string select_trials(std::string_view clauses)
{
    return fmt::format("SELECT id, search, config, repairs, status, cost, metrics, samples, stage, message, log, "
                       "origin, population, generation, parents, identity, same_as, corrected FROM trial {}",
                       clauses);
}

Trial trial_from(const Rows& row)
{
    Trial trial{TrialKey{row.integer(0)}, SearchKey{row.integer(1)}, assignment_from(row.text(2))};
    trial.outcome.repairs = assignment_from(row.text(3));
    trial.outcome.status = status_from(row.text(4));
    trial.cost = row.maybe<double>(5);
    trial.metrics = metrics_from(row.text(6));
    trial.samples = row.integer(7);
    trial.outcome.stage = row.text(8);
    // Release 0.1.0 stored them with their secrets.
    trial.outcome.message = support::without_secrets(std::string(row.text(9)));
    trial.outcome.log = support::without_secrets(std::string(row.text(10)));
    if (!row.is_null(11)) {
        trial.lineage = {origin_from(row.text(11)), static_cast<std::size_t>(row.integer(12)),
                         static_cast<std::size_t>(row.integer(13)), keys_from(row.text(14))};
    }
    trial.outcome.identity = maybe_digest(row, 15);
    trial.same_as = row.maybe<TrialKey>(16);
    trial.corrected = row.maybe<double>(17);
    return trial;
}

std::string select_evaluations(std::string_view condition)
{
    return fmt::format(
        "SELECT trial, e.search, purpose, asks, ended, config, e.status, e.samples, seconds, repairs, "
        "identity, warmups, wall, node, e.id, corrected FROM evaluation e CROSS JOIN trial t ON t.id = trial "
        "WHERE {} ORDER BY e.id",
        condition);
}

Evaluation evaluation_from(const Rows& row)
{
    Evaluation evaluation{TrialKey{row.integer(0)},
                          SearchKey{row.integer(1)},
                          purpose_from(row.text(2)),
                          static_cast<std::uint64_t>(row.integer(3)),
                          row.real(4),
                          assignment_from(row.text(5))};
    evaluation.outcome.status = status_from(row.text(6));
    evaluation.outcome.samples = samples_from(row.text(7));
    evaluation.outcome.seconds = row.real(8);
    evaluation.outcome.repairs = assignment_from(row.text(9));
    evaluation.outcome.identity = maybe_digest(row, 10);
    evaluation.outcome.warmups = samples_from(row.text(11));
    evaluation.outcome.run_seconds = row.real(12);
    evaluation.outcome.node = row.text(13);
    evaluation.position = row.integer(14);
    evaluation.corrected = row.maybe<double>(15);
    return evaluation;
}

/// GROUP BY would sort all the rows.
Tally tally_from(Rows&& rows)
{
    Tally tally;
    while (rows.next()) {
        ++tally[status_from(rows.text(0))];
    }
    return tally;
}

} // namespace

std::size_t total_of(const Tally& tally)
{
    std::size_t total = 0;
    for (const auto& [status, count] : tally) {
        total += count;
    }
    return total;
}

std::vector<Revision> Reader::revisions() const
{
    std::vector<Revision> found;
    for (Rows rows = m_connection.query("SELECT revision.id, name, platform, recipe, inputs, gap, cause FROM revision "
                                        "JOIN search ON search.revision = revision.id "
                                        "GROUP BY revision.id ORDER BY max(turn) DESC");
         rows.next();) {
        found.push_back(revision_from(rows));
    }
    return found;
}

Revision Reader::revision(RevisionKey key) const
{
    Rows row =
        m_connection.query("SELECT id, name, platform, recipe, inputs, gap, cause FROM revision WHERE id = ?", {key});
    row.next();
    return revision_from(row);
}

RevisionKey Reader::revision_of(TrialKey key) const
{
    return RevisionKey{m_connection.integer("SELECT revision FROM search WHERE id = ?", {trial(key).search})};
}

std::vector<Search> Reader::searches(std::optional<RevisionKey> revision) const
{
    std::vector<Search> found;
    // One condition for both cases would not use the index.
    for (Rows rows = m_connection.query(
             fmt::format("SELECT id, revision, kind, file, definition, knowledge, plan, machine, "
                         "limits, home, started, seconds, winner, ending, verdict, merged FROM search "
                         "WHERE {} ORDER BY turn DESC",
                         revision ? "revision = ?" : "? IS NULL"),
             {revision});
         rows.next();) {
        found.push_back(search_from(rows));
        found.back().merged = rows.maybe<std::int64_t>(15);
        follow_move(found.back(), {rows.text(9), m_connection.real_file()});
    }
    return found;
}

bool Reader::was_tuned(RevisionKey revision) const
{
    return m_connection.integer("SELECT count(*) FROM search WHERE revision = ? AND kind = 'tune'", {revision}) > 0;
}

Tally Reader::tally(SearchKey search) const
{
    return tally_from(m_connection.query("SELECT status FROM trial WHERE search = ?", {search}));
}

Tally Reader::tally(RevisionKey revision) const
{
    return tally_from(m_connection.query(fmt::format("SELECT status FROM trial WHERE {}", k_in_revision), {revision}));
}

Trial Reader::trial(TrialKey key) const
{
    auto found = first_trial("WHERE id = ?", {key});
    if (!found) {
        throw support::InputError(fmt::format("{}: holds no trial {}; `lamarck export --format json` lists them",
                                              file().string(), number_of(key)));
    }
    return std::move(*found);
}

std::optional<Trial> Reader::find_trial(RevisionKey revision, const problems::Assignment& asked) const
{
    return first_trial(fmt::format("WHERE {} AND config = ?2 ORDER BY cost IS NULL, samples DESC", k_in_revision),
                       {revision, config_text(asked)});
}

std::optional<Trial> Reader::cheapest(RevisionKey revision, const std::function<bool(const Trial&)>& accepts) const
{
    // A heap, since one of the first is nearly always accepted and ORDER BY would sort them all.
    std::priority_queue<std::pair<double, TrialKey>, std::vector<std::pair<double, TrialKey>>, std::greater<>> left;
    for (Rows rows = m_connection.query(
             fmt::format("SELECT coalesce(corrected, cost), id FROM trial WHERE {} AND cost NOT NULL", k_in_revision),
             {revision});
         rows.next();) {
        left.emplace(rows.real(0), TrialKey{rows.integer(1)});
    }
    for (; !left.empty(); left.pop()) {
        if (Trial candidate = trial(left.top().second); accepts(candidate)) {
            return candidate;
        }
    }
    return std::nullopt;
}

std::optional<Trial> Reader::last_failure(SearchKey search) const
{
    return first_trial("WHERE search = ? AND cost IS NULL AND same_as IS NULL ORDER BY id DESC", {search});
}

std::vector<problems::Metrics> Reader::samples(TrialKey key) const
{
    std::vector<problems::Metrics> all;
    for (Rows rows = m_connection.query(
             "SELECT samples FROM evaluation WHERE trial = ?1 AND purpose != 'drift' AND (status = 'ok' OR "
             "(SELECT status FROM trial WHERE id = ?1) != 'ok') ORDER BY id",
             {key});
         rows.next();) {
        for (problems::Metrics& sample : samples_from(rows.text(0))) {
            all.push_back(std::move(sample));
        }
    }
    return all;
}

std::vector<Evaluation> Reader::evaluations(TrialKey key) const
{
    std::vector<Evaluation> all;
    for (Rows rows = m_connection.query(select_evaluations("trial = ?"), {key}); rows.next();) {
        all.push_back(evaluation_from(rows));
    }
    return all;
}

std::optional<std::string> Reader::baseline_output(RevisionKey revision) const
{
    Rows row = m_connection.query("SELECT output FROM revision WHERE id = ? AND output NOT NULL", {revision});
    return row.next() ? std::optional<std::string>(row.text(0)) : std::nullopt;
}

problems::Units Reader::printed_units(RevisionKey revision) const
{
    problems::Units units;
    for (Rows rows =
             m_connection.query("SELECT key, value FROM revision, json_each(units) WHERE revision.id = ?", {revision});
         rows.next();) {
        units.emplace(rows.text(0), rows.text(1));
    }
    return units;
}

std::vector<std::string> Reader::metric_names(RevisionKey revision) const
{
    std::vector<std::string> names;
    for (Rows rows = m_connection.query(
             fmt::format("SELECT DISTINCT key FROM trial, json_each(metrics) WHERE {} ORDER BY key", k_in_revision),
             {revision});
         rows.next();) {
        names.emplace_back(rows.text(0));
    }
    return names;
}

void Reader::each_trial(RevisionKey revision, const std::function<void(const Trial&)>& take) const
{
    // The plus keeps SQLite from using the index and then sorting all rows.
    for (Rows rows = m_connection.query(select_trials(fmt::format("WHERE +{} ORDER BY id", k_in_revision)), {revision});
         rows.next();) {
        take(trial_from(rows));
    }
}

void Reader::each_evaluation(RevisionKey revision, const std::function<bool(Evaluation&&)>& take) const
{
    Rows rows = m_connection.query(select_evaluations(fmt::format("e.{}", k_in_revision)), {revision});
    while (rows.next() && take(evaluation_from(rows))) {
    }
}

std::optional<Trial> Reader::first_trial(std::string_view clauses, std::initializer_list<Argument> arguments) const
{
    Rows row = m_connection.query(select_trials(clauses) + " LIMIT 1", arguments);
    return row.next() ? std::optional(trial_from(row)) : std::nullopt;
}

Snapshot::Snapshot(const fs::path& file, bool may_checkpoint)
    : m_connection(open_for_reading(file, may_checkpoint)), m_transaction(m_connection, Transaction::Kind::read),
      m_reader(m_connection)
{
    // The first query fixes what is seen.
    m_connection.run("PRAGMA schema_version");
    if (WriteLock::holder(file)) {
        m_single_threaded.emplace();
    }
}

} // namespace lamarck::results
