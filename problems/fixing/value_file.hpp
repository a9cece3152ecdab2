#pragma once

#include "problems/exastencils/knowledge_source.hpp"
#include "problems/space/space.hpp"

/// Writes values for other programs to read: a whole configuration, or a set of values to fix.
namespace lamarck::problems {

enum class FixedFormat : std::uint8_t { json, knowledge, shell, cmake, header };

/// Nothing for an unknown ending.
std::optional<FixedFormat> fixed_format_of(const std::filesystem::path& file);

struct Spelling {
    FixedFormat format = FixedFormat::json;
    std::string prefix;                  ///< For the names of shell, CMake and C.
    std::optional<KnowledgeSource> base; ///< A `.knowledge` file is a copy of this one, with its comments and order.
};

/// The comments by which read_fixed_file knows a whole configuration, the generator's own values in it, and the
/// values to fix among the other keys of a copy.
constexpr std::string_view k_tuned_mark = ", tuned by lamarck.";
constexpr std::string_view k_repaired_mark = "// Repaired by the generator:";
constexpr std::string_view k_chosen_mark = "// Fixed by lamarck:";

struct FixedText {
    std::string text;
    std::vector<std::string> lost; ///< The pinned parameters that the file does not decide.
};

/// All but JSON start with `title`, and have virtual parameters as the derived options that they decide.
/// Without a space, every pin is written as it is. Throws InputError for what the format cannot hold.
FixedText spell_fixed(const Assignment& fixed_parameters, const Space* space, const Spelling& spelling,
                      std::string_view title);

/// JSON has the parameters, and the others all options that are written; each with the generator's repairs.
/// Throws like spell_fixed.
std::string spell_tuned(const Space& space, const Configuration& asked, const Assignment& repairs,
                        const Spelling& spelling, const std::string& title);

} // namespace lamarck::problems
