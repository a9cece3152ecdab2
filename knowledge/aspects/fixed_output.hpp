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

/// The values must be free of conflicts. The space may be null, and the file empty.
FixedOutput write_fixed(problems::FixedParameters values, const problems::Space* space, const ValueTarget& target,
                        std::string_view title);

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
