#pragma once

#include "problems/exastencils/knowledge_source.hpp"
#include "problems/fixing/fixed_parameters.hpp"

/// Writes values for other programs to read: a whole configuration, or a set of values to fix.
namespace lamarck::problems {

enum class FixedFormat : std::uint8_t { json, knowledge, shell, cmake, header };

/// Nothing for an unknown ending.
std::optional<FixedFormat> fixed_format_of(const std::filesystem::path& file);

struct ValueFileOptions {
    FixedFormat format = FixedFormat::json;
    std::string prefix;                  ///< For the names of shell, CMake and C.
    std::optional<KnowledgeSource> base; ///< A `.knowledge` file is a copy of this one, with its comments and order.
};

/// Comments in a written `.knowledge` file that read_fixed_file recognises. They mark a whole configuration, the keys
/// that the generator repaired, the keys to fix, and the command for its patch.
constexpr std::string_view k_tuned_mark = ", tuned by lamarck.";
constexpr std::string_view k_repaired_mark = "// Repaired by the generator:";
constexpr std::string_view k_chosen_mark = "// Fixed by lamarck:";
constexpr std::string_view k_patch_mark = "// Your other files set some of these keys, and win. Change them with:";

struct FixedText {
    std::string text;
    Assignment written;            ///< The options in it, unless it is JSON.
    std::vector<std::string> lost; ///< The fixed parameters that the file does not determine.
};

/// Every format but JSON starts with `title`, and replaces virtual parameters by the derived options that they
/// determine. Only JSON holds lists. Without a space, every value is written as it is. Throws InputError for what the
/// format cannot hold.
FixedText format_fixed(const FixedParameters& fixed_parameters, const Space* space,
                       const ValueFileOptions& file_options, std::string_view title);

/// A name of C, the shell and CMake: every other character becomes an underscore.
std::string identifier_of(std::string name);

/// A Boolean is 1 or 0.
std::string c_literal(Value value);

/// JSON has the parameters, and the others all options that are written; each with the generator's repairs.
/// Throws like format_fixed.
std::string format_tuned(const Space& space, const Configuration& asked, const Assignment& repairs,
                         const ValueFileOptions& file_options, const std::string& title);

} // namespace lamarck::problems
