#pragma once

#include "results/reader.hpp"
#include "results/tables/trial_rows.hpp"

#include <unordered_map>
#include <unordered_set>

namespace lamarck::results {

/// What a revision holds from earlier imports, and the medians that its export would have. A row is known by its
/// configuration, its status and the metrics that the goal reads, since two formats of the same results differ in the
/// others.
class KnownRows {
public:
    /// The problem must outlive it.
    KnownRows(const Reader& reader, RevisionKey revision, const problems::Problem& problem);

    /// True as many times as an equal row was imported before.
    bool take(const TableRow& row);

    /// Whether every row that was imported before has been taken.
    bool has_taken_all() const { return m_taken >= m_imported; }

    /// By the digest of their configuration. Also those that were tuned.
    std::unordered_map<support::Digest, TrialKey, support::DigestHash> trials;
    std::unordered_map<TrialKey, double> costs; ///< Of those that work.

private:
    support::Digest digest_of_row(const problems::Configuration& configuration, const problems::Outcome& outcome) const;

    const problems::Problem& m_problem;
    std::unordered_multiset<support::Digest, support::DigestHash> m_rows;
    std::size_t m_imported = 0;
    std::size_t m_taken = 0;
};

} // namespace lamarck::results
