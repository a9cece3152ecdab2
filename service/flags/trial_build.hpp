#pragma once

#include "service/flags/project.hpp"
#include "support/digest.hpp"

#include <map>

namespace lamarck::service::flags {

/// A file that a build wrote.
struct Written {
    FileKind kind = FileKind::other;
    std::optional<support::Digest> content;
};

struct TrialBuild {
    std::filesystem::path folder;
    evaluator::ProcessResult result;
    std::map<std::string, Written> written; ///< By path in the folder.
};

/// Builds in the `copy` of the listing, always at the same place, since paths get into binaries. Compiled files of the
/// copy are made older than any source, so those that the build knows how to make are written anew.
TrialBuild try_build(Workbench& bench, const Listing& listing, const support::Json& copy, const support::Json& stage,
                     const std::string& flags, const std::filesystem::path& path);

} // namespace lamarck::service::flags
