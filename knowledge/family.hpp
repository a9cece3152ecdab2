#pragma once

#include "results/readings.hpp"

namespace lamarck::knowledge {

/// A problem on a platform, with what was measured there.
struct RelatedProblem {
    results::Selection selection;
    std::vector<results::Reading> readings;
    std::string label;                          ///< Its name, and its platform where the name occurs twice.
    std::map<std::string, std::string> aspects; ///< `platform` is among them unless it is unknown.
};

/// One member for each name and platform: of its revisions in which something worked, the one used last. The revision
/// `apart` is passed over, so an earlier one of that problem can take its place. The member used last comes first.
std::vector<RelatedProblem> related_problems(const results::Reader& reader, const std::string& family,
                                             std::optional<results::RevisionKey> apart = std::nullopt);

/// True if `other` has all of its results, as where a file is named twice or is a copy of another.
bool is_copy_of(const RelatedProblem& member, const RelatedProblem& other);

} // namespace lamarck::knowledge
