#pragma once

#include "tools/flags/request.hpp"
#include "tools/project/protection.hpp"

namespace lamarck::tools::flags {

/// The stage that copies these files and folders of the request's tree into an evaluation's folder, without the
/// request's exclusions and the paths that are `left_out`. It lists the folders when it runs, so it finds what has been
/// added since. All paths start at the tree.
support::Json copy_stage(const Request& request, const project::Protection& protection, const project::Words& wanted,
                         const std::set<std::filesystem::path>& left_out);

} // namespace lamarck::tools::flags
