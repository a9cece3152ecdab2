#include "results/import.hpp"

#include "problems/file/problem_file.hpp"
#include "problems/table.hpp"
#include "results/columns.hpp"
#include "results/selection.hpp"
#include "results/writer.hpp"
#include "support/error.hpp"

#include <cmath>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace lamarck::results {
namespace fs = std::filesystem;
namespace {

problems::Problem find_problem(const fs::path& database, const std::string& problem)
{
    std::error_code ignored;
    const bool is_stored =
        fs::exists(database, ignored) && !fs::exists(problem, ignored) && !problem.ends_with(".json");
    if (!is_stored && problem.empty()) {
        throw support::InputError("name the problem file that describes the table's columns with --problem");
    }
    return is_stored ? select(Snapshot(database).reader(), {problem}).problem
                     : problems::read_problem(problems::load_definition(problem));
}

/// What the revision holds from earlier imports, and the trials that this one has made.
class Known {
public:
    Known(const Reader& reader, RevisionKey revision, const problems::Space& space)
    {
        std::set<SearchKey> imports;
        for (const Search& search : reader.searches(revision)) {
            if (search.kind == SearchKind::import) {
                imports.insert(search.key);
            }
        }
        reader.each_evaluation(revision, [&](Evaluation&& evaluation) {
            if (const auto configuration = space.match(evaluation.asked).configuration) {
                trials.emplace(configuration->digest(), evaluation.trial);
                if (imports.contains(evaluation.search)) {
                    m_rows.insert(digest_of_row(*configuration, evaluation.outcome));
                }
            }
            return true;
        });
    }

    /// True as many times as an equal row was imported before.
    bool take_row(const problems::TableRow& row)
    {
        return !m_rows.empty() && !m_rows.extract(digest_of_row(row.configuration, row.outcome)).empty();
    }

    std::unordered_map<support::Digest, TrialKey, support::DigestHash> trials;

private:
    static support::Digest digest_of_row(const problems::Configuration& configuration, problems::Outcome outcome)
    {
        // The database keeps no NaN or infinity.
        for (problems::Metrics& sample : outcome.samples) {
            std::erase_if(sample, [](const auto& metric) { return !std::isfinite(metric.second); });
        }
        return support::digest_of(configuration.digest().hex() + name_of(outcome.status) +
                                  samples_text(outcome.samples));
    }

    std::unordered_multiset<support::Digest, support::DigestHash> m_rows;
};

ImportReport store(Writer& writer, const fs::path& file, const problems::Problem& problem)
{
    Transaction transaction = writer.begin();
    Search search{.revision = writer.revision_for(problem.name, outside_provenance(problem), SearchKind::import).key,
                  .kind = SearchKind::import,
                  .definition = problem.definition,
                  .limits = problems::limits_of(problem)};
    Known known(writer.reader(), search.revision, problem.space);
    search.key = writer.add_search(search);
    ImportReport report{problem.name, search.revision};
    report.ignored_columns = problems::read_table(file, problem, [&](problems::TableRow&& row) {
        ++report.rows;
        const Entry entry{search.key, problem, row.configuration, row.outcome};
        if (known.take_row(row)) {
            ++report.known_rows;
        } else if (const auto [trial, is_new] = known.trials.try_emplace(row.configuration.digest()); is_new) {
            trial->second = writer.add_trial(entry, std::nullopt);
        } else {
            writer.add_repeat(entry, trial->second);
        }
    });
    if (report.rows == 0) {
        throw support::InputError(file.string() + ": has a header but no rows; check that it is the right file");
    }
    if (report.known_rows < report.rows) {
        report.tally = writer.reader().tally(search.key);
        const auto best = writer.reader().cheapest(search.revision, [](const Trial&) { return true; });
        writer.note_progress(search.key, 0, best ? std::optional(best->key) : std::nullopt);
        writer.note_ending(search.key, Ending::closed);
        report.is_apart = select(writer.reader(), {problem.name}).revision.key != search.revision;
        transaction.commit();
    }
    return report;
}

} // namespace

problems::Provenance outside_provenance(const problems::Problem& problem)
{
    const auto aspect = problem.aspects.find("platform");
    return {aspect != problem.aspects.end() ? aspect->second : std::string(problems::k_unknown_platform),
            problems::recipe_of(problem),
            {}};
}

ImportReport import_table(const fs::path& database, const fs::path& file, const std::string& problem)
{
    const problems::Problem found = find_problem(database, problem);
    Writer writer(database);
    ImportReport report = store(writer, file, found);
    report.caution = writer.caution();
    return report;
}

} // namespace lamarck::results
