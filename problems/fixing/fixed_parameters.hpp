#pragma once

#include "problems/space/space.hpp"

/// Fixed parameters are values for parameters and derived options. A configuration obeys one if the option has that
/// value or is inactive.
namespace lamarck::problems {

/// The slot of a parameter or a derived option.
std::optional<Slot> find_fixable(const Space& space, std::string_view name);

/// The configurations that obey `fixed_parameters`, and in which the options of `present` are also active. They have
/// the same genes as in `space`. A fixed parameter keeps one value. A fixed derived option becomes a constraint, and
/// the parameters that it reads lose the values that cannot meet it. Throws InputError for a name or a value that the
/// space lacks.
Space narrowed(const Space& space, const Assignment& fixed_parameters, const Assignment& present = {});

/// Whether a narrowed space has this configuration of the whole one.
bool lies_in(const Space& space, const Configuration& configuration);

/// The derived options to which the fixed parameters leave one value.
Assignment derived_from(const Space& space, const Assignment& fixed_parameters);

} // namespace lamarck::problems
