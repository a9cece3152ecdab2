#pragma once

#include "evaluator/problem/resolved_problem.hpp"
#include "knowledge/evidence.hpp"

#include <deque>

namespace lamarck::knowledge {

/// The databases that a recommendation draws on, open for reading.
class FamilyDatabases {
public:
    /// Only `database` can hold the subject's own results, and it need not exist if there are `others`. The subject
    /// must outlive this. Throws InputError for a file that is no database, and TooLittleKnown if there is no sibling.
    FamilyDatabases(const evaluator::ResolvedProblem& resolved, const std::filesystem::path& database,
                    const std::vector<std::filesystem::path>& others);

    const Evidence& evidence() const { return m_evidence; }

private:
    void add_own(const results::Reader& reader, const evaluator::ResolvedProblem& resolved);
    void add_siblings(const results::Reader& reader, std::optional<results::RevisionKey> apart);
    [[noreturn]] void refuse_lone_problem() const;

    std::deque<results::Snapshot> m_snapshots;
    Evidence m_evidence;
};

} // namespace lamarck::knowledge
