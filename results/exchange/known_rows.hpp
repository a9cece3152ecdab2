#pragma once

#include "results/reader.hpp"
#include "results/tables/table.hpp"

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

    /// By the digest of their configuration. Also those that were tuned.
    std::unordered_map<support::Digest, TrialKey, support::DigestHash> trials;

private:
    support::Digest digest_of_row(const problems::Configuration& configuration, const problems::Outcome& outcome) const;

    const problems::Problem& m_problem;
    std::unordered_multiset<support::Digest, support::DigestHash> m_rows;
};

} // namespace lamarck::results
