#pragma once

#include "problems/space/partial_configuration.hpp"

#include <functional>

namespace lamarck::problems {

/// Some options with all that they depend on, and the clauses that concern only those.
class DependencyClosure {
public:
    /// The space must outlive the closure.
    DependencyClosure(const Space& space, const std::vector<Slot>& options);

    const std::vector<Slot>& parameters() const { return m_group.parameters; }

    /// Visits each setting of the parameters that those clauses allow. False, without a visit, if there are too many.
    bool each_setting(const std::function<void(const PartialConfiguration&)>& visit) const;

private:
    void add(Slot slot, std::vector<bool>& is_settled);

    const Space& m_space;
    Group m_group;
};

} // namespace lamarck::problems
