#pragma once

#include "results/tables/trial_rows.hpp"
#include "results/writer.hpp"

#include <future>
#include <span>
#include <unordered_map>

namespace lamarck::results {

/// Stores rows as Writer::add_trial and Writer::add_repeat would, but many to a statement, on a second thread while the
/// next are read, and with each trial's summary worked out once. Nothing else may use the connection until finish().
class Loader {
public:
    /// The writer and the problem must outlive it.
    Loader(Writer& writer, SearchKey search, const problems::Problem& problem);

    /// The first trial that it has made or will make.
    TrialKey first_trial() const { return m_first; }

    TrialKey add_trial(const TableRow& row);
    void add_repeat(const TableRow& row, TrialKey trial);
    void finish();

private:
    /// A row that worked. Others have more to store, and go through the writer.
    struct PendingRow {
        std::string config;
        double cost = 0;
        std::string metrics;
    };

    struct Column {
        problems::Slot slot = 0;
        std::unordered_map<problems::Gene, std::string> members; ///< Their text within that of a configuration.
    };

    std::string config_of(const problems::Configuration& configuration);
    void insert(std::span<const PendingRow> rows, std::int64_t first) const;
    void flush(bool in_background = false);

    Writer& m_writer;
    const Connection& m_connection;
    SearchKey m_search;
    const problems::Problem& m_problem;
    TrialKey m_first;
    std::int64_t m_next; ///< The key of the first that is waiting.
    std::vector<PendingRow> m_pending;
    std::vector<Column> m_columns; ///< Sorted by name.
    std::unordered_map<TrialKey, problems::Configuration> m_repeated;
    std::vector<PendingRow> m_storing;
    std::future<void> m_background; ///< Last, so that its thread ends before what it reads.
};

} // namespace lamarck::results
