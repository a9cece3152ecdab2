#pragma once

#include "tools/project/protection.hpp"
#include "tools/project/tree.hpp"

/// Copies of the user's files to build in. They are writable, keep their times, and hold no links to the originals.
namespace lamarck::tools::project {

/// The stage that copies the `wanted` files and folders into an evaluation's folder, without the tree's exclusions and
/// the paths that are `left_out`. It lists the folders when it runs, so it finds files that were added after it was
/// written. All paths are relative to the tree's root.
support::Json copy_stage(const TreeSpec& tree, const Protection& protection, const Words& wanted,
                         const std::set<std::filesystem::path>& left_out);

/// Copies one file now, and backdates the copy if it is compiled. Throws InputError.
void copy_writable(const std::filesystem::path& file, const std::filesystem::path& target);

/// Makes an object, library or program older than any source, so that a build makes it anew if it can. Other files,
/// and missing ones, are left alone.
void backdate_if_compiled(const std::filesystem::path& file);

} // namespace lamarck::tools::project
