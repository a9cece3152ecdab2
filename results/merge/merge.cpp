#include "results/merge/merge.hpp"

#include "problems/file/problem_file.hpp"
#include "problems/inputs/changes.hpp"
#include "problems/inputs/variables.hpp"
#include "problems/units.hpp"
#include "results/columns.hpp"
#include "results/input_records.hpp"
#include "results/merge/table_copier.hpp"
#include "results/writer.hpp"
#include "support/formats/json_field.hpp"
#include "support/quantity.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::results {
namespace fs = std::filesystem;
namespace {

/// Merges one source, within the writer's transaction.
class Merger {
public:
    Merger(const Reader& source, Writer& writer)
        : m_source(source), m_writer(writer), m_target(writer.reader()),
          m_copier(source.connection(), m_target.connection()), m_searches(source.searches())
    {
    }

    MergeReport::Gain run()
    {
        for (const char* table : {"search", "trial", "evaluation", "diagnosis"}) {
            m_copier.match_by_uid(table);
        }
        join_revisions();
        MergeReport::Gain gain{m_source.file()};
        gain.searches = m_copier.copy_new("search", key_rewriter());
        gain.trials = m_copier.copy_new("trial", key_rewriter());
        gain.evaluations = m_copier.copy_new("evaluation");
        m_copier.copy_new("diagnosis");
        gain.known_trials = m_source.connection().integer("SELECT count(*) FROM trial") - gain.trials;
        update_known_trials();
        if (update_known_searches() || gain.searches + gain.evaluations > 0) {
            mark_as_merged();
        }
        return gain;
    }

private:
    TrialKey here(TrialKey trial) const { return TrialKey{m_copier.target_id("trial", number_of(trial))}; }
    SearchKey here(SearchKey search) const { return SearchKey{m_copier.target_id("search", number_of(search))}; }
    bool is_new(const Search& search) const { return m_copier.is_new("search", number_of(search.key)); }

    /// For the ids of trials within texts.
    TableCopier::Rewriter key_rewriter() const
    {
        return [this](std::string_view column, std::string_view text) -> std::optional<std::string> {
            if (column == "parents") {
                std::vector<TrialKey> parents = keys_from(text);
                for (TrialKey& parent : parents) {
                    parent = here(parent);
                }
                return keys_text(parents);
            }
            if (column == "verdict") {
                RaceResult race = RaceResult::from_json(json_from(text));
                for (RaceResult::Candidate& candidate : race.candidates) {
                    candidate.trial = candidate.trial ? std::optional(here(*candidate.trial)) : std::nullopt;
                }
                return race.json().dump();
            }
            return std::nullopt;
        };
    }

    /// With its paths as the target's revision has them.
    problems::InputRecord their_record(RevisionKey theirs, const problems::InputRecord& ours) const
    {
        problems::InputRecord record = input_record(m_source, theirs);
        record.follow(ours.problem_folder.empty() ? record.problem_folder : ours.problem_folder);
        return record;
    }

    bool do_records_agree(const Revision& one, const Revision& theirs) const
    {
        const problems::InputRecord ours = input_record(m_target, one.key);
        const problems::InputRecord other = their_record(theirs.key, ours);
        return problems::file_changes(ours, other).empty() &&
               ours.variables.has_value() == other.variables.has_value() &&
               (!ours.variables || problems::variable_changes(*ours.variables, *other.variables).empty());
    }

    void join_records(RevisionKey theirs) const
    {
        const RevisionKey key{m_copier.target_id("revision", number_of(theirs))};
        problems::InputRecord ours = input_record(m_target, key);
        const problems::InputRecord other = their_record(theirs, ours);
        const bool is_first = ours.problem_folder.empty();
        const bool gains_gap = ours.gap.empty() && !other.gap.empty();
        const std::vector<std::string> paths = ours.add(other);
        if (is_first && !other.problem_folder.empty()) {
            store_input_record(m_target.connection(), key, other);
        } else if (!paths.empty() || gains_gap) {
            update_input_record(m_target.connection(), key, ours, paths);
        }
    }

    /// Stored figures are never converted, so two units would be mixed.
    bool do_units_agree(const Revision& one, const Revision& theirs) const
    {
        const auto units_in = [](const Reader& reader, RevisionKey key) {
            problems::Units units =
                problems::declared_units(support::JsonField(reader.searches(key).front().definition.document));
            std::erase_if(units, [](const auto& unit) { return unit.second.empty(); });
            units.merge(reader.printed_units(key));
            return units;
        };
        const problems::Units other = units_in(m_source, theirs.key);
        const problems::Units ours = units_in(m_target, one.key);
        return std::all_of(ours.begin(), ours.end(), [&](const auto& unit) {
            return !other.contains(unit.first) || support::unit_factor(unit.second, other.at(unit.first)) == 1.0;
        });
    }

    /// Equal names are no evidence. It takes the same inputs, or a problem file with the same machine, place or
    /// content.
    bool are_one_problem(const Revision& one, const Revision& theirs) const
    {
        if (m_source.was_tuned(theirs.key) && m_target.was_tuned(one.key)) {
            return problems::differences(one.provenance, theirs.provenance).empty() && do_records_agree(one, theirs);
        }
        const problems::Definition ours = m_target.searches(one.key).front().definition;
        const problems::Definition other = m_source.searches(theirs.key).front().definition;
        return !ours.file.empty() && !other.file.empty() &&
               (ours.file == other.file || ours.document.dump() == other.document.dump() ||
                one.provenance.platform != problems::k_unknown_platform);
    }

    /// The one that holds any of its searches already, or else the one that a search here would have gone to.
    std::optional<RevisionKey> counterpart(const Revision& theirs, const std::vector<Revision>& ours) const
    {
        for (const Search& search : m_searches) {
            if (search.revision == theirs.key && !is_new(search)) {
                return RevisionKey{
                    m_target.connection().integer("SELECT revision FROM search WHERE id = ?", {here(search.key)})};
            }
        }
        const auto found = std::find_if(ours.begin(), ours.end(), [&](const Revision& one) {
            return one.name == theirs.name && one.provenance.platform == theirs.provenance.platform &&
                   one.provenance.recipe == theirs.provenance.recipe && are_one_problem(one, theirs) &&
                   do_units_agree(one, theirs);
        });
        return found == ours.end() ? std::nullopt : std::optional(found->key);
    }

    void join_revisions()
    {
        std::vector<Revision> ours = m_target.revisions();
        std::vector<Revision> all_theirs = m_source.revisions();
        std::sort(all_theirs.begin(), all_theirs.end(), [](const auto& a, const auto& b) { return a.key < b.key; });
        for (const Revision& theirs : all_theirs) {
            const std::optional<RevisionKey> key = counterpart(theirs, ours);
            m_copier.match("revision", number_of(theirs.key), key ? std::optional(number_of(*key)) : std::nullopt);
            if (!key) {
                continue;
            }
            // Two revisions of the source must not both be joined to one that has only imports.
            std::erase_if(ours, [&](const Revision& one) { return one.key == key; });
            if (m_source.was_tuned(theirs.key) && !m_target.was_tuned(*key)) {
                m_writer.set_inputs(*key, theirs.provenance.inputs);
            }
            for (const std::string column : {"output", "roofline", "units"}) {
                Rows row =
                    m_source.connection().query("SELECT " + column + " FROM revision WHERE id = ?", {theirs.key});
                row.next();
                m_target.connection().run(
                    fmt::format("UPDATE revision SET {0} = ?1 WHERE id = ?2 AND {0} IS NULL AND ?1 NOT NULL", column),
                    {row.value(0), *key});
            }
        }
        m_copier.copy_new("revision");
        for (const Revision& theirs : all_theirs) {
            join_records(theirs.key);
        }
    }

    /// Trials that both have may have failed in the source since, or been run again there.
    void update_known_trials()
    {
        for (Rows row = m_source.connection().query("SELECT id FROM trial WHERE status != 'ok'"); row.next();) {
            if (!m_copier.is_new("trial", row.integer(0)) &&
                m_target.trial(here(TrialKey{row.integer(0)})).outcome.is_ok()) {
                m_copier.overwrite("trial", row.integer(0), key_rewriter());
            }
        }
        std::map<SearchKey, std::set<TrialKey>> repeated;
        for (Rows row = m_source.connection().query("SELECT id, trial, search FROM evaluation"); row.next();) {
            if (m_copier.is_new("evaluation", row.integer(0)) && !m_copier.is_new("trial", row.integer(1))) {
                repeated[SearchKey{row.integer(2)}].insert(here(TrialKey{row.integer(1)}));
            }
        }
        for (const Search& search : m_searches) {
            if (repeated.contains(search.key)) {
                renew_summaries(problems::read_problem(search.definition), repeated[search.key]);
            }
        }
    }

    void renew_summaries(const problems::Problem& problem, const std::set<TrialKey>& trials)
    {
        for (const TrialKey trial : trials) {
            if (const auto asked = problem.space.match(m_target.trial(trial).asked).configuration) {
                m_writer.renew_summary(problem, *asked, trial);
            }
        }
    }

    /// Of a search that both have, the one that has run longer gives limits, winner and stop reason. True if any is
    /// taken from the source.
    bool update_known_searches()
    {
        bool has_taken = false;
        const Connection& target = m_target.connection();
        for (const Search& theirs : m_searches) {
            Rows ours = target.query("SELECT seconds, plan FROM search WHERE id = ?", {here(theirs.key)});
            if (ours.next() && ours.real(0) < theirs.seconds) {
                Plan plan = theirs.plan;
                plan.work_folder = plan_from(ours.text(1)).work_folder;
                const auto race = theirs.race ? key_rewriter()("verdict", theirs.race->json().dump()) : std::nullopt;
                target.run(
                    "UPDATE search SET plan = ?, seconds = ?, winner = ?, verdict = ?, ending = ? WHERE id = ?",
                    {plan.json().dump(), theirs.seconds, theirs.winner ? Argument(here(*theirs.winner)) : Argument(),
                     race, theirs.stop_reason ? Argument(name_of(*theirs.stop_reason)) : Argument(), here(theirs.key)});
                has_taken = true;
            }
        }
        return has_taken;
    }

    /// The merged searches keep their order, and come after the target's own, which ran without their results.
    void mark_as_merged() const
    {
        const Connection& target = m_target.connection();
        std::map<std::optional<std::int64_t>, std::int64_t> groups;
        const std::int64_t last_group = target.integer("SELECT max(merged) FROM search");
        for (auto search = m_searches.rbegin(); search != m_searches.rend(); ++search) {
            const auto group = groups.try_emplace(search->merged, last_group + 1 + std::ssize(groups)).first;
            target.run("UPDATE search SET merged = ?, turn = (SELECT max(turn) + 1 FROM search) "
                       "WHERE id = ? AND (merged NOT NULL OR ?)",
                       {group->second, here(search->key), is_new(*search)});
        }
    }

    const Reader& m_source;
    Writer& m_writer;
    const Reader& m_target;
    TableCopier m_copier;
    std::vector<Search> m_searches; ///< The source's, the latest first.
};

} // namespace

MergeReport merge(const fs::path& target, const std::vector<fs::path>& sources)
{
    // A mistyped source must not leave a new, empty target behind.
    for (const fs::path& source : sources) {
        const Snapshot must_be_sound(source, false);
    }
    Writer writer(target);
    MergeReport report{.caution = writer.caution()};
    Transaction transaction = writer.begin();
    for (const fs::path& source : sources) {
        // As in `merge *.db --db all.db`.
        if (std::error_code ignored; !fs::equivalent(source, target, ignored)) {
            report.gains.push_back(Merger(Snapshot(source, false).reader(), writer).run());
        }
    }
    if (report.gains.empty()) {
        throw support::InputError(target.string() + ": is both the source and, by --db, the target; name another "
                                                    "database to merge into it");
    }
    transaction.commit();
    return report;
}

} // namespace lamarck::results
