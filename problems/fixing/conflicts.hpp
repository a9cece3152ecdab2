#pragma once

#include "problems/space/space.hpp"

/// Whether fixed parameters can hold together. They can if a valid configuration obeys them all, and if each pinned
/// option is active in one that does.
namespace lamarck::problems {

struct Conflict {
    Assignment fixed_parameters; ///< None of them can be spared.
    std::string description;     ///< `opt=2 and scheme=2 contradict the constraint 'opt == 3 or scheme != 2'`.
    std::string inactive;        ///< The pinned parameter that the others switch off, if that is all that is wrong.
};

/// Nothing if the fixed parameters can hold. The space must have their names and values.
std::optional<Conflict> find_conflict(const Space& space, const Assignment& fixed_parameters);

struct Omission {
    std::string name;
    Value value;
    std::string reason;
};

struct Sifted {
    Assignment kept;
    std::vector<Omission> omitted;
};

/// Takes each wish in turn, unless the space lacks it, or it conflicts with `given` and the wishes taken so far.
/// `given` must be free of conflicts.
Sifted sift(const Space& space, const Assignment& wishes, const Assignment& given = {});

/// A valid configuration that obeys fixed parameters that are free of conflicts, with as many of their options active
/// as can be. The other parameters are as in `preferred` where that stays valid, and otherwise drawn.
Configuration complete(const Space& space, const Assignment& fixed_parameters,
                       const std::optional<Configuration>& preferred, support::Random& random);

} // namespace lamarck::problems
