#pragma once

#include "problems/space/partial_configuration.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace lamarck::problems {

/// All valid settings of one group.
class Listing {
public:
    /// Backtracks through the group, pruning at the first violated clause.
    /// Nothing if the group has a real interval, or needs more than a few million steps.
    static std::optional<Listing> of(const Space& space, const Group& group);

    std::uint64_t size() const { return m_genes.size() / m_parameters.size(); }

    /// Copies one setting into the group's genes of `configuration`.
    void apply(std::uint64_t index, Configuration& configuration) const;

private:
    explicit Listing(const Group& group) : m_parameters(group.parameters) {}
    bool extend(const Group& group, std::size_t depth, PartialConfiguration& partial, std::uint64_t& steps_left);

    std::vector<Slot> m_parameters;
    std::vector<Gene> m_genes; ///< One setting after the other.
};

} // namespace lamarck::problems
