#pragma once

#include "analysis/relevance/relevance.hpp"
#include "problems/fixing/conflicts.hpp"
#include "problems/fixing/value_file.hpp"
#include "problems/space/size.hpp"
#include "results/output_guard/guard.hpp"

namespace lamarck::knowledge {

/// Values to fix, and what became of them.
struct FixedOutput {
    problems::FixedParameters values;
    std::filesystem::path file;    ///< Empty if none was asked for.
    std::vector<std::string> lost; ///< The parameters in `values` that the file cannot fix.
    std::optional<problems::SpaceSize> whole;
    std::optional<problems::SpaceSize> left;
    std::string remark; ///< On the file's patch, if it has one.

    /// Of the configurations. Nothing without a space.
    std::optional<double> share_removed() const;

    support::Json json() const;
};

/// Where and how values are to be written.
struct ValueTarget {
    std::filesystem::path file;                  ///< Empty for the standard output, or for none.
    std::optional<problems::FixedFormat> format; ///< By default, the file's ending tells it.
    std::filesystem::path base{};                ///< The `.knowledge` file of which it becomes a copy.
    std::string prefix;

    /// Throws InputError if there is no format, or it has no use for the base or the prefix.
    problems::ValueFileOptions spelling() const;
};

/// Throws InputError if the target cannot be spelled, or guard_output refuses it.
void require_fixed_output(const ValueTarget& target, results::CommandInputs inputs);

/// A `.knowledge` file with the patch that gives the user's other files the same values.
struct PatchedKnowledge {
    std::string text;   ///< With a comment that names the patch.
    std::string diff;   ///< Empty if none is needed.
    std::string remark; ///< What to do with it, or why it is missing.
};

/// The name under which the patch of a `.knowledge` file is saved.
std::filesystem::path patch_file_of(const std::filesystem::path& file);

/// For `text`, which has these options of the problem and is to be saved as `file`.
PatchedKnowledge with_patch(std::string text, const problems::Problem& problem, const problems::Assignment& options,
                            const std::filesystem::path& file);

/// Writes the file and its patch, or removes the patch that an earlier one had.
void write_with_patch(const PatchedKnowledge& knowledge, const std::filesystem::path& file);

/// The values must be free of conflicts. The space and the problem may be null, and the file empty.
FixedOutput write_fixed(problems::FixedParameters values, const problems::Space* space,
                        const problems::Problem* problem, const ValueTarget& target, std::string_view title);

struct ClassExport {
    results::Selection selection;
    analysis::Relevance relevance;
    FixedOutput fixed;

    support::Json json() const;
};

/// The best `classes` classes of a problem's relevance.
ClassExport export_classes(const std::filesystem::path& database, const results::Selector& selector, int classes,
                           const ValueTarget& target);

} // namespace lamarck::knowledge
