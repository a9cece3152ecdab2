#pragma once

#include "results/reader.hpp"
#include "results/writable_database.hpp"
#include "support/clock.hpp"

namespace lamarck::results {

/// One result on its way into the database.
struct Entry {
    SearchKey search{};
    const problems::Problem& problem;
    const problems::Configuration& configuration;
    const problems::Outcome& outcome;
    std::uint64_t asks = 0;
    double ended = 0;
};

/// The one process that writes a database.
class Writer {
public:
    /// Creates the file if need be. Throws Failure if another process writes it, and InputError, leaving it as it was,
    /// if it is foreign, damaged or too new. `lamarck stop` raises `stop`, which must outlive the writer.
    explicit Writer(const std::filesystem::path& file, const support::Flag* stop = nullptr);

    /// What the user should know about the place of the file.
    const std::optional<std::string>& caution() const { return m_caution; }

    const Reader& reader() const { return m_reader; }

    /// Where the database is now: absolute, and under its new name if it was renamed.
    std::filesystem::path present_file();

    /// What is committed survives the death of the process. It is also synced to the disk, unless the last sync was
    /// less than a second ago, so a power cut costs at most about a second of work.
    Transaction begin();

    /// The revision of this problem to which results of that provenance belong, made if there is none.
    /// A search builds on tuned results only if their record has no gap and `holds` for it.
    Revision revision_for(const std::string& name, const problems::Provenance& provenance,
                          SearchKind kind = SearchKind::tune, const std::function<bool(RevisionKey)>& holds = {});
    void set_inputs(RevisionKey revision, const std::vector<problems::Input>& inputs);

    SearchKey add_search(const Search& search);
    /// Marks a search as running again, with this plan and place of the problem file.
    void reopen(const Search& search);
    void note_progress(SearchKey search, double seconds, std::optional<TrialKey> winner);
    void note_stop_reason(SearchKey search, StopReason stop_reason,
                          const std::optional<RaceResult>& race = std::nullopt);

    TrialKey add_trial(const Entry& entry, const std::optional<Lineage>& lineage,
                       std::optional<TrialKey> same_as = std::nullopt);
    /// Adds samples to a trial and renews its summary. A failure fails the trial, and those with the same identity.
    /// A remeasurement that works cancels a timeout.
    void add_repeat(const Entry& entry, TrialKey trial, Purpose purpose = Purpose::repeat);
    void set_corrected(TrialKey trial, std::optional<double> cost);
    /// Works out a working trial's cost and medians from all its samples.
    void renew_summary(const problems::Problem& problem, const problems::Configuration& configuration, TrialKey trial);

private:
    void add_evaluation(const Entry& entry, TrialKey trial, Purpose purpose);
    void limit_log();

    WritableDatabase m_database;
    const Connection& m_connection;
    Reader m_reader;
    std::optional<std::string> m_caution;
    std::int64_t m_log_limit; ///< In bytes.
    support::Stopwatch m_since_sync;
    bool m_syncs = true;
};

} // namespace lamarck::results
