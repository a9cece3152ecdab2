#pragma once

#include "problems/space/space.hpp"

#include <set>

namespace lamarck::ga::guided {

/// The values that each parameter has had in a search.
class TriedValues {
public:
    /// The space must outlive it.
    explicit TriedValues(const problems::Space& space) : m_space(space), m_ranks(space.parameters().size()) {}

    void add(const problems::Configuration& configuration);

    /// How many of its active values are new. Of an ordered parameter, one that is nearer to a tried value than a
    /// quarter of the range counts in part.
    double count_untried(const problems::Configuration& configuration) const;

private:
    const problems::Space& m_space;
    std::vector<std::set<std::uint64_t>> m_ranks; ///< By slot.
};

} // namespace lamarck::ga::guided
