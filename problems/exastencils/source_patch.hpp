#pragma once

#include "problems/exastencils/setup.hpp"

namespace lamarck::problems {

/// What must change in the user's layer and platform files, since a `.knowledge` file cannot override them.
struct SourcePatch {
    std::filesystem::path folder; ///< Where the names in the diff start.
    std::string diff;             ///< In the unified format.

    /// Applies the diff that is saved as `file`.
    std::string command(const std::filesystem::path& file) const;
};

/// What every diff starts with.
constexpr std::string_view k_patch_title =
    "Values that lamarck tuned, for the files that override the knowledge file.\n";

/// Nothing if the files agree with these written options. Throws InputError.
std::optional<SourcePatch> patch_for(const ExaStencilsSetup& setup, const Assignment& written);

} // namespace lamarck::problems
