#pragma once

#include <filesystem>
#include <set>
#include <vector>

namespace lamarck::tools::project {

/// The hard links outside the tree to these files of it, or the folders that hold them if there are many. The search
/// starts next to the tree and widens. Throws InputError if a link is not found.
std::set<std::filesystem::path> outside_hard_links(const std::filesystem::path& tree,
                                                   const std::vector<std::filesystem::path>& files);

} // namespace lamarck::tools::project
