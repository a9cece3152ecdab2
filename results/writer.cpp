#include "results/writer.hpp"

#include "models/summary.hpp"
#include "problems/file/redaction.hpp"
#include "results/columns.hpp"
#include "results/storage/file_system.hpp"
#include "support/files.hpp"
#include "support/secrets.hpp"

#include <cmath>
#include <utility>

namespace lamarck::results {
using problems::Metrics;
namespace {

constexpr double k_seconds_between_syncs = 1;
constexpr std::int64_t k_usual_log_limit = 32 << 20;

Argument unless_empty(const std::string& text)
{
    return text.empty() ? Argument() : Argument(text);
}

std::string storable(const std::string& text, const problems::Problem& problem)
{
    return text.empty() ? text
                        : support::without_secrets(text, problems::literal_variables(problem.definition.document));
}

std::string hex_of(const std::optional<support::Digest>& digest)
{
    return digest ? digest->hex() : "";
}

std::string medians_text(const std::vector<Metrics>& samples)
{
    std::map<std::string_view, std::vector<double>> values;
    for (const Metrics& sample : samples) {
        for (const auto& [name, value] : sample) {
            if (std::isfinite(value)) {
                values[name].push_back(value);
            }
        }
    }
    support::Json::Object medians;
    for (const auto& [name, list] : values) {
        medians.emplace_back(name, models::median(list));
    }
    return support::Json(std::move(medians)).dump();
}

std::optional<double> median_cost(const problems::Problem& problem, const problems::Configuration& configuration,
                                  const std::vector<Metrics>& samples)
{
    const auto costs = problem.goal.costs(samples, problem.goal_options(configuration));
    return costs.empty() ? std::nullopt : std::optional(models::median(costs));
}

} // namespace

Writer::Writer(const std::filesystem::path& file, const support::Flag* stop)
    : m_database(file, stop), m_connection(m_database.connection()), m_reader(m_connection),
      m_log_limit(k_usual_log_limit)
{
    if (const auto reason = why_shared(file)) {
        m_caution = file.string() + " " + *reason +
                    ", so it gets a rollback journal, which is safe there, in place of the faster write-ahead log.";
    }
}

/// SQLite starts its log anew only at a moment when nobody reads it. With many readers, none may ever come.
void Writer::limit_log()
{
    const auto size = [&] { return support::stamp_of(m_connection.real_file().native() + "-wal").size; };
    if (size() > m_log_limit) {
        m_connection.execute_unless_busy("PRAGMA wal_checkpoint(TRUNCATE)");
        // A reader that stays for hours must not cost a wait every second.
        m_log_limit = size() + k_usual_log_limit;
    }
}

std::filesystem::path Writer::present_file()
{
    m_database.follow();
    return m_connection.real_file();
}

Transaction Writer::begin()
{
    m_database.follow();
    // A rollback journal that is not synced in full can leave a damaged file.
    const bool is_due = m_caution || m_since_sync.seconds() >= k_seconds_between_syncs;
    if (std::exchange(m_syncs, is_due) != is_due) {
        m_connection.execute(is_due ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
    }
    if (is_due) {
        limit_log();
        m_since_sync = {};
    }
    return {m_connection, Transaction::Kind::write};
}

Revision Writer::revision_for(const std::string& name, const problems::Provenance& provenance, SearchKind kind,
                              const std::function<bool(RevisionKey)>& holds)
{
    for (Revision& revision : m_reader.revisions()) {
        const problems::Provenance& recorded = revision.provenance;
        if (revision.name != name || recorded.platform != provenance.platform || recorded.recipe != provenance.recipe) {
            continue;
        }
        // Results that were measured elsewhere have no recorded inputs, so name, platform and recipe decide.
        if (kind != SearchKind::tune) {
            return revision;
        }
        if (!m_reader.was_tuned(revision.key)) {
            revision.provenance = provenance;
            set_inputs(revision.key, provenance.inputs);
            return revision;
        }
        if (revision.gap.empty() && problems::differences(recorded, provenance).empty() &&
            (!holds || holds(revision.key))) {
            return revision;
        }
    }
    const std::int64_t id =
        m_connection.insert("INSERT INTO revision (name, platform, recipe, inputs) VALUES (?, ?, ?, ?)",
                            {name, provenance.platform, provenance.recipe.hex(), inputs_text(provenance.inputs)});
    return {RevisionKey{id}, name, provenance};
}

void Writer::set_inputs(RevisionKey revision, const std::vector<problems::Input>& inputs)
{
    m_connection.run("UPDATE revision SET inputs = ? WHERE id = ?", {inputs_text(inputs), revision});
}

SearchKey Writer::add_search(const Search& search)
{
    return SearchKey{m_connection.insert(
        "INSERT INTO search (revision, kind, file, definition, knowledge, plan, machine, limits, home, turn) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT coalesce(max(turn), 0) + 1 FROM search))",
        {search.revision, name_of(search.kind), search.definition.file.native(),
         problems::redacted(search.definition.document).dump(), search.knowledge, search.plan.json().dump(),
         search.machine.dump(), search.limits.hex(), m_connection.real_file().native()})};
}

void Writer::reopen(const Search& search)
{
    m_connection.run(
        "UPDATE search SET plan = ?, file = ?, home = ?, ending = NULL, verdict = NULL, merged = NULL, "
        "turn = (SELECT max(turn) + 1 FROM search) WHERE id = ?",
        {search.plan.json().dump(), search.definition.file.native(), m_connection.real_file().native(), search.key});
}

void Writer::note_progress(SearchKey search, double seconds, std::optional<TrialKey> winner)
{
    m_connection.run("UPDATE search SET seconds = ?, winner = ? WHERE id = ?", {seconds, winner, search});
}

void Writer::note_stop_reason(SearchKey search, StopReason stop_reason, const std::optional<RaceResult>& race)
{
    m_connection.run("UPDATE search SET ending = ?, verdict = ? WHERE id = ?",
                     {name_of(stop_reason), unless_empty(race ? race->json().dump() : ""), search});
}

TrialKey Writer::add_trial(const Entry& entry, const std::optional<Lineage>& lineage, std::optional<TrialKey> same_as)
{
    const problems::Outcome& outcome = entry.outcome;
    const std::string repairs = outcome.repairs.empty() ? "" : outcome.repairs.json().dump();
    const std::string parents = lineage && !lineage->parents.empty() ? keys_text(lineage->parents) : "";
    const auto cost = outcome.is_ok() ? median_cost(entry.problem, entry.configuration, outcome.samples) : std::nullopt;
    const TrialKey trial{m_connection.insert(
        "INSERT INTO trial (search, config, repairs, status, cost, metrics, samples, stage, message, log, origin, "
        "population, generation, parents, identity, same_as) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        {entry.search, config_text(entry.problem.space.searched(entry.configuration)), unless_empty(repairs),
         name_of(outcome.status), cost, medians_text(outcome.samples), outcome.samples.size(),
         unless_empty(outcome.stage), unless_empty(storable(outcome.message, entry.problem)),
         unless_empty(storable(outcome.log, entry.problem)),
         lineage ? Argument(ga::origin_names()[static_cast<std::size_t>(lineage->origin)]) : Argument(),
         lineage ? Argument(lineage->population) : Argument(), lineage ? Argument(lineage->generation) : Argument(),
         unless_empty(parents), unless_empty(hex_of(outcome.identity)), same_as})};
    add_evaluation(entry, trial,
                   lineage && lineage->origin == ga::Origin::reduction ? Purpose::reduction : Purpose::first);
    return trial;
}

void Writer::add_repeat(const Entry& entry, TrialKey trial, Purpose purpose)
{
    const problems::Outcome& outcome = entry.outcome;
    add_evaluation(entry, trial, purpose);
    if (purpose == Purpose::drift) {
        return;
    }
    if (!outcome.is_ok()) {
        m_connection.run("UPDATE trial SET status = ?, cost = NULL, stage = ?, message = ?, log = ? "
                         "WHERE status = 'ok' AND id = ?",
                         {name_of(outcome.status), unless_empty(outcome.stage),
                          unless_empty(storable(outcome.message, entry.problem)),
                          unless_empty(storable(outcome.log, entry.problem)), trial});
        // Trials with the same identity are the same program.
        if (outcome.identity) {
            m_connection.run(
                "UPDATE trial SET status = ?, cost = NULL, stage = ?, message = ? WHERE status = 'ok' AND identity = ? "
                "AND search IN (SELECT id FROM search WHERE revision = (SELECT revision FROM search WHERE id = ?))",
                {name_of(outcome.status), unless_empty(outcome.stage),
                 unless_empty(storable(outcome.message, entry.problem)), outcome.identity->hex(), entry.search});
        }
        return;
    }
    if (purpose == Purpose::remeasurement) {
        m_connection.run("UPDATE trial SET status = 'ok', stage = NULL, message = NULL, log = NULL "
                         "WHERE status = 'timeout' AND id = ?",
                         {trial});
    }
    renew_summary(entry.problem, entry.configuration, trial);
}

void Writer::set_corrected(TrialKey trial, std::optional<double> cost)
{
    m_connection.run("UPDATE trial SET corrected = ? WHERE id = ?", {cost, trial});
}

void Writer::renew_summary(const problems::Problem& problem, const problems::Configuration& configuration,
                           TrialKey trial)
{
    const std::vector<Metrics> samples = m_reader.samples(trial);
    m_connection.run("UPDATE trial SET cost = ?, metrics = ?, samples = ? WHERE id = ? AND status = 'ok'",
                     {median_cost(problem, configuration, samples), medians_text(samples), samples.size(), trial});
}

void Writer::add_evaluation(const Entry& entry, TrialKey trial, Purpose purpose)
{
    const problems::Outcome& outcome = entry.outcome;
    m_connection.run("INSERT INTO evaluation (trial, search, purpose, asks, status, samples, warmups, seconds, wall, "
                     "ended, node) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     {trial, entry.search, name_of(purpose), entry.asks, name_of(outcome.status),
                      samples_text(outcome.samples),
                      unless_empty(outcome.warmups.empty() ? "" : samples_text(outcome.warmups)), outcome.seconds,
                      outcome.run_seconds, entry.ended, unless_empty(outcome.node)});
    if (!outcome.units.empty()) {
        m_connection.run(
            "UPDATE revision SET units = ? WHERE id = (SELECT revision FROM search WHERE id = ?)",
            {support::Json(support::Json::Object(outcome.units.begin(), outcome.units.end())).dump(), entry.search});
    }
    if (outcome.output) {
        m_connection.run("UPDATE revision SET output = ? WHERE id = (SELECT revision FROM search WHERE id = ?)",
                         {outcome.output, entry.search});
    }
}

} // namespace lamarck::results
