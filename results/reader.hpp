#pragma once

#include "results/records.hpp"
#include "results/storage/sqlite.hpp"
#include "support/parallel.hpp"

#include <functional>

namespace lamarck::results {

/// How many trials ended with each status. Statuses that did not occur are missing.
using Tally = std::map<problems::Status, std::size_t>;

std::size_t total_of(const Tally& tally);

/// The queries on a database.
class Reader {
public:
    /// The connection must outlive the reader.
    explicit Reader(const Connection& connection) : m_connection(connection) {}

    const std::filesystem::path& file() const { return m_connection.file(); }

    /// For further queries, which belong in this folder.
    const Connection& connection() const { return m_connection; }

    /// The one used last comes first, here and in searches().
    std::vector<Revision> revisions() const;
    Revision revision(RevisionKey key) const;
    RevisionKey revision_of(TrialKey key) const;
    std::vector<Search> searches(std::optional<RevisionKey> revision = std::nullopt) const;

    /// False if all its results were imported, or reported through ask-tell.
    bool was_tuned(RevisionKey revision) const;

    Tally tally(SearchKey search) const;
    Tally tally(RevisionKey revision) const;

    Trial trial(TrialKey key) const;
    /// Of several with these values, a working one, and then the one with most samples.
    std::optional<Trial> find_trial(RevisionKey revision, const problems::Assignment& asked) const;
    /// The working trial with the lowest ranked cost among those that `accepts`.
    std::optional<Trial> cheapest(RevisionKey revision, const std::function<bool(const Trial&)>& accepts) const;
    std::optional<Trial> last_failure(SearchKey search) const;

    /// The raw samples of all of a trial's evaluations but those for drift.
    std::vector<problems::Metrics> samples(TrialKey key) const;
    std::vector<Evaluation> evaluations(TrialKey key) const;
    /// What runs are compared with, once the baseline has given it.
    std::optional<std::string> baseline_output(RevisionKey revision) const;
    /// Those that the program has printed behind its metrics.
    problems::Units printed_units(RevisionKey revision) const;
    /// The names of all metrics, sorted.
    std::vector<std::string> metric_names(RevisionKey revision) const;

    /// Oldest first, one in memory at a time.
    void each_trial(RevisionKey revision, const std::function<void(const Trial&)>& take) const;
    /// Likewise, until `take` returns false.
    void each_evaluation(RevisionKey revision, const std::function<bool(Evaluation&&)>& take) const;

private:
    std::optional<Trial> first_trial(std::string_view clauses, std::initializer_list<Argument> arguments) const;

    const Connection& m_connection;
};

/// A database as it was when it was opened, whatever a running search adds meanwhile. It never holds up the writer.
class Snapshot {
public:
    /// Throws InputError if the file is missing, empty, damaged, foreign or too new. If it `may_checkpoint` and is the
    /// last to close, it moves what a write-ahead log holds into the file.
    explicit Snapshot(const std::filesystem::path& file, bool may_checkpoint = true);

    const Reader& reader() const { return m_reader; }

private:
    Connection m_connection;
    Transaction m_transaction;
    Reader m_reader;
    std::optional<support::SingleThreaded> m_single_threaded; ///< If a search is running on the database.
};

} // namespace lamarck::results
