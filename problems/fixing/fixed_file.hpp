#pragma once

#include "problems/space/space.hpp"

#include <filesystem>

/// Fixed-parameter files: a flat JSON object of names and values, or a `.knowledge` file.
namespace lamarck::problems {

enum class FixedUse : std::uint8_t { fix, start };

struct FixedValues {
    Assignment values;              ///< Free of conflicts, and spelled as the space spells them.
    std::vector<std::string> notes; ///< What was passed over, a sentence each.
};

/// Also reads the JSON of `best`, `recommend` and `ask-tell`, and a generator's whole `.knowledge` file, whose keys
/// that are inactive or not searched are passed over. A start may come from a sibling, so there more is passed over.
/// Throws InputError that names the file, the value and the conflict.
FixedValues read_fixed_file(const std::filesystem::path& file, const Space& space, FixedUse use);

enum class FixedFormat : std::uint8_t { json, knowledge };

/// Nothing for another ending.
std::optional<FixedFormat> fixed_format_of(const std::filesystem::path& file);

struct FixedText {
    std::string text;
    std::vector<std::string> lost; ///< The pinned parameters that the file does not decide when it is read back.
};

/// A `.knowledge` file starts with `title`, and has virtual parameters as the derived options that they decide.
/// Without a space, every pin is written as it is. Throws InputError for what the grammar cannot hold.
FixedText spell_fixed(const Assignment& pins, const Space* space, FixedFormat format, std::string_view title);

/// The comment that starts a tuned `.knowledge` file. It tells read_fixed_file which values are the generator's own.
std::string tuned_heading(std::string_view title, const std::vector<std::string>& repaired);

} // namespace lamarck::problems
