#pragma once

#include "knowledge/family.hpp"
#include "support/error.hpp"

namespace lamarck::knowledge {

/// What is stored does not support an answer. The text says what is missing, and how to get it.
class TooLittleKnown : public support::Failure {
public:
    using support::Failure::Failure;
};

/// All that is stored about a problem and its family, in one or several databases.
struct Evidence {
    const problems::Problem& problem;
    std::string platform;

    /// The problem's results on this platform, with its present commands and inputs. They may all be failures, and the
    /// space that they were stored with may differ from today's.
    std::optional<RelatedProblem> own;

    /// Sorted by their labels, which are distinct. The problem's other platforms and revisions are among them.
    std::vector<RelatedProblem> related;
};

} // namespace lamarck::knowledge
