#pragma once

#include <filesystem>
#include <set>
#include <vector>

namespace lamarck::tools::project {

/// The names outside the tree that these files of it also have, or folders that hold them if there are many. They are
/// looked for around the tree, the nearest first. Throws InputError if one is not found.
std::set<std::filesystem::path> outside_hard_links(const std::filesystem::path& tree,
                                                   const std::vector<std::filesystem::path>& files);

} // namespace lamarck::tools::project
