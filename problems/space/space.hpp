#pragma once

#include "problems/space/configuration.hpp"
#include "problems/space/definition.hpp"
#include "problems/space/groups.hpp"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lamarck::problems {

/// What may be tried. Immutable, so threads can share it; a PartialConfiguration builds and tests configurations in it.
class Space {
public:
    /// A configuration, or why there is none.
    struct Match {
        std::optional<Configuration> configuration;
        std::string complaint;
    };

    /// Throws InputError for a dependency cycle, or for a constraint that the fixed options alone violate.
    explicit Space(SpaceDefinition definition);

    const std::vector<Parameter>& parameters() const { return m_definition.parameters; }
    const std::vector<DerivedOption>& derived() const { return m_definition.derived; }
    const Assignment& fixed() const { return m_definition.fixed; }
    const std::vector<Expression>& constraints() const { return m_definition.constraints; }
    const std::vector<Group>& groups() const { return m_groups; }

    /// By slot: the values that no parameter affects, and none for the others.
    const std::vector<Value>& constants() const { return m_constants; }

    std::vector<std::string> parameter_names() const;

    /// Parameters, derived options and fixed options, by slot.
    std::vector<std::string> option_names() const;
    std::optional<Slot> find_parameter(std::string_view name) const;

    /// The active parameters.
    Assignment searched(const Configuration& configuration) const;

    /// The active parameters, the derived options that have a value, and the fixed options.
    Assignment options(const Configuration& configuration) const;

    /// The valid configuration with these values. Values of inactive parameters and of other names are ignored.
    Match match(const Assignment& values) const;

    /// `asked` with those repairs that fall on its parameters and within their domains, as far as it stays valid.
    Configuration inherit(const Configuration& asked, const Assignment& repairs) const;

private:
    SpaceDefinition m_definition;
    std::vector<Group> m_groups;
    std::vector<Slot> m_results;
    std::vector<Value> m_constants;
};

} // namespace lamarck::problems
