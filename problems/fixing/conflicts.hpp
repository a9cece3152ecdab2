#pragma once

#include "problems/fixing/fixed_parameters.hpp"

/// Fixed parameters are consistent if some valid configuration obeys them all, and each fixed option is active in at
/// least one such configuration.
namespace lamarck::problems {

struct Conflict {
    FixedParameters fixed_parameters; ///< Minimal: the conflict needs all of them.
    std::string description;          ///< `opt=2 and scheme=2 contradict the constraint 'opt == 3 or scheme != 2'`.
    std::string inactive;             ///< The fixed parameter that the others switch off, if that is the only fault.
};

/// Nothing if the fixed parameters are consistent. The space must have their names and values.
std::optional<Conflict> find_conflict(const Space& space, const FixedParameters& fixed_parameters);

struct Omission {
    FixedParameters::Entry entry;
    std::string reason;
};

struct ConsistentValues {
    FixedParameters kept;
    std::vector<Omission> omitted;
};

/// Keeps each candidate in turn, unless the space lacks it or it conflicts with `given` and the candidates kept so far.
/// `given` must be consistent. Of a list, the values that `given` allows are kept.
ConsistentValues keep_consistent(const Space& space, const FixedParameters& candidates,
                                 const FixedParameters& given = {});

/// A valid configuration that obeys the fixed parameters, which must be consistent, with as many of them active as
/// possible. The other parameters are as in `preferred` where that stays valid, and random otherwise.
Configuration complete(const Space& space, const FixedParameters& fixed_parameters,
                       const std::optional<Configuration>& preferred, support::Random& random);

} // namespace lamarck::problems
