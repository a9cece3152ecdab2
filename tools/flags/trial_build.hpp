#pragma once

#include "support/digest.hpp"
#include "tools/flags/program_setup.hpp"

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

/// Runs the stages `copy` and `stage`, always in the same folder, since paths get into binaries. Compiled files of the
/// copy are backdated, so the build writes anew those that it can make. `path` goes in front of the PATH.
TrialBuild try_build(project::ScratchDir& scratch, const project::Listing& listing, const support::Json& copy,
                     const support::Json& stage, const std::string& flags, const std::filesystem::path& path);

} // namespace lamarck::tools::flags
