#pragma once

#include "problems/fixing/fixed_parameters.hpp"

#include <filesystem>

/// Fixed-parameter files: a flat JSON object of names and values or lists of values, or a `.knowledge` file.
namespace lamarck::problems {

enum class FixedUse : std::uint8_t { fix, start };

struct FixedValues {
    FixedParameters values;         ///< Free of conflicts, and spelled as the space spells them.
    std::vector<std::string> notes; ///< What was passed over, a sentence each.
};

/// Also reads the JSON of `best`, `recommend` and `ask-tell`, and a generator's whole `.knowledge` file, whose inactive
/// and unsearched keys are skipped. FixedUse::start skips more, since a start may come from a related problem. Throws
/// InputError that names the file, the value and the conflict.
FixedValues read_fixed_file(const std::filesystem::path& file, const Space& space, FixedUse use);

} // namespace lamarck::problems
