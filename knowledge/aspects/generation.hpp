#pragma once

#include "knowledge/aspects/attribution.hpp"
#include "problems/fixing/conflicts.hpp"

namespace lamarck::knowledge {

/// The class of doubtful assignments, after those of the two ranks.
constexpr int k_doubtful_class = k_last_relevant_rank + 1;

/// Ranked assignments for a problem that was never tuned.
struct GeneratedKnowledge {
    struct Entry {
        Claim claim;
        /// The aspects that it belongs to. Nothing for a value that is merely the commonest in the family.
        std::optional<Aspects> source;

        /// Its rank, or k_doubtful_class.
        int class_number() const;
    };

    Aspects aspects;                         ///< Of the problem, with those that were assumed.
    std::vector<std::string> related;        ///< The labels of the problems that it is made from.
    std::vector<Entry> entries;              ///< By class. Together they are valid in the space.
    std::vector<problems::Omission> omitted; ///< What the aspects call for, but cannot have.
    Aspects unseen;                          ///< No related problem has these.
    std::vector<std::string> gaps;           ///< What is missing or assumed, a sentence each; `unseen` is among it.

    /// Of the best `classes` classes.
    problems::Assignment values(int classes = k_doubtful_class) const;
};

/// The union of what belongs to each of `aspects`, best rank first. Of two values for one parameter, the one with the
/// better rank and then with more problems behind it stays, and neither if that is a tie. The space may be null.
GeneratedKnowledge generate_knowledge(const Attribution& attribution, Aspects aspects, const problems::Space* space);

} // namespace lamarck::knowledge
