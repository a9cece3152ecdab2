#pragma once

#include "support/digest.hpp"
#include "tools/flags/project.hpp"

#include <map>

namespace lamarck::tools::flags {

/// A file that a build wrote.
struct Written {
    project::FileKind kind = project::FileKind::other;
    std::optional<support::Digest> content;
};

struct TrialBuild {
    std::filesystem::path folder;
    evaluator::ProcessResult result;
    std::map<std::string, Written> written; ///< By path in the folder.
};

/// Builds in the `copy` of the listing, always at the same place, since paths get into binaries. Compiled files of the
/// copy are made older than any source, so those that the build knows how to make are written anew.
TrialBuild try_build(project::ScratchDir& bench, const project::Listing& listing, const support::Json& copy,
                     const support::Json& stage, const std::string& flags, const std::filesystem::path& path);

} // namespace lamarck::tools::flags
