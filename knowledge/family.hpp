#pragma once

#include "evaluator/problem/resolved_problem.hpp"
#include "results/readings.hpp"

#include <deque>

/// Loads a family's results from databases.
namespace lamarck::knowledge {

using problems::Aspects;

/// A problem on a platform, with what was measured there.
struct RelatedProblem {
    results::Selection selection;
    std::vector<results::Reading> readings;
    std::string label;                       ///< Its name, and its platform where the name occurs twice.
    Aspects aspects;                         ///< `platform` is among them unless it is unknown.
    const results::Reader* reader = nullptr; ///< Its database. Valid only while that is open.

    std::size_t working_trials() const;
};

RelatedProblem load_revision(const results::Reader& reader, results::RevisionKey revision);

bool has_objective(const problems::Problem& problem, const problems::Objective& objective);

/// A copy whose costs are those of `objective`, computed from the medians of its metrics. Nothing if that is its
/// objective already, or if no trial has the metrics. Its database must be open.
std::optional<RelatedProblem> with_objective(const RelatedProblem& problem, const problems::Objective& objective);

/// Passes the revision used last of each problem to `take`, the latest first. If `take` returns false, it also gets the
/// one before that. With `by_platform`, a problem counts once for each of its platforms.
void each_latest_revision(const results::Reader& reader, bool by_platform,
                          const std::function<bool(const results::Revision&)>& take);

/// For each of the family's problems and platforms, the revision used last in which a trial worked; the latest first.
/// An earlier revision can take the place of the `excluded` one.
std::vector<RelatedProblem> related_problems(const results::Reader& reader, const std::string& family,
                                             std::optional<results::RevisionKey> excluded = std::nullopt);

/// The names of the family's problems in which no trial has worked, sorted. `related` are all its others.
std::vector<std::string> problems_without_results(const results::Reader& reader, const std::string& family,
                                                  std::span<const RelatedProblem> related);

struct Family {
    std::string name;
    std::optional<RelatedProblem> own;
    std::vector<RelatedProblem> related; ///< In the order in which they were added.
};

/// How the related problems of one database are added.
struct FamilyLoadOptions {
    std::optional<results::RevisionKey> excluded;  ///< As for related_problems.
    std::optional<results::SearchKey> last_search; ///< The trials of later searches are left out,
    std::string problem;                           ///< but not those of this problem's proxies.
    bool keeps_copies = false;     ///< Otherwise a problem whose results are loaded already is left out.
    bool labels_with_file = false; ///< Labels end in ` from NAME.db`.
};

/// Collects one family from one or several databases. Its functions throw InputError for a database that is unreadable.
class FamilyLoader {
public:
    /// The name may be empty if choose_family is called.
    explicit FamilyLoader(std::string family) : m_family{std::move(family)} {}

    /// The database stays open as long as the loader lives.
    const results::Reader& open(const std::filesystem::path& file) { return m_databases.emplace_back(file).reader(); }
    const std::deque<results::Snapshot>& databases() const { return m_databases; }

    /// If no family was named, takes the database's only one, and throws InputError if it has several.
    /// Returns the database's other families, sorted.
    std::vector<std::string> choose_family(const results::Reader& reader);

    /// Loads the revision that the problem's next results would go to, and returns its key. Nothing if there is none.
    std::optional<results::RevisionKey> add_own(const results::Reader& reader,
                                                const evaluator::ResolvedProblem& resolved);

    /// False if the database has no related problem, not even a copy.
    bool add_related(const results::Reader& reader, const FamilyLoadOptions& options = {});

    /// Adds revision and file to each label that equals an earlier one or `reserved`.
    void make_labels_distinct(const std::string& reserved);

    Family& family() { return m_family; }

private:
    std::deque<results::Snapshot> m_databases;
    Family m_family;
};

} // namespace lamarck::knowledge
