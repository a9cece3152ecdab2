#pragma once

#include "knowledge/evidence.hpp"

namespace lamarck::knowledge {

/// The databases that a recommendation draws on, open for reading.
class FamilyDatabases {
public:
    /// Only `database` can hold the problem's own results, and it need not exist if there are `others`. `resolved` must
    /// outlive this. Throws InputError for a file that is no database, and TooLittleKnown if there is no related
    /// problem.
    FamilyDatabases(const evaluator::ResolvedProblem& resolved, const std::filesystem::path& database,
                    const std::vector<std::filesystem::path>& others);

    const Evidence& evidence() const { return m_evidence; }

private:
    FamilyLoader m_loader;
    Evidence m_evidence;
};

} // namespace lamarck::knowledge
