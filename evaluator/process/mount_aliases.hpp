#pragma once

#include <string>
#include <vector>

namespace lamarck::evaluator {

/// The further paths at which bind mounts show these files and folders, or parts of them. All paths hold no links.
std::vector<std::string> mount_aliases(const std::vector<std::string>& paths);

} // namespace lamarck::evaluator
