#pragma once

#include "problems/problem.hpp"
#include "support/digest.hpp"

#include <string>
#include <vector>

namespace lamarck::problems {

/// A file that the problem names as an input: under `inputs`, as a template, for the generator, or as its table.
struct Input {
    std::string name; ///< Relative to the problem's folder, or absolute.
    support::Digest content;
};

/// What determines a result and is known before anything runs. Results are comparable only under one provenance, and
/// only while the files of their InputRecord are unchanged.
struct Provenance {
    std::string platform;
    support::Digest recipe;
    std::vector<Input> inputs;
};

constexpr std::string_view k_unknown_platform = "unknown";

/// A digest of what gives a result its meaning: commands, metrics, checks, objective, the names of the parameters,
/// and derived and fixed options. Values, constraints, limits and the baseline only decide what is tried,
/// unless output is compared with the baseline's.
support::Digest recipe_of(const Problem& problem);

/// A digest of the limits. A timeout or lack of memory says nothing about a run under other limits.
support::Digest limits_of(const Problem& problem);

/// How `now` differs from `recorded`, a phrase each; none if results carry over.
std::vector<std::string> differences(const Provenance& recorded, const Provenance& now);

/// The provenance of results that someone else measures: no inputs, and the `platform` aspect or else "unknown".
Provenance outside_provenance(const Problem& problem);

} // namespace lamarck::problems
