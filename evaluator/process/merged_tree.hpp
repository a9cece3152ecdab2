#pragma once

#include "evaluator/process/confinement.hpp"

/// What a confined process finds at the tree's path if that shows originals beside the copy's entries.
/// A mount point for an original cannot lie in the copy, where a pattern like *.c or a new output file would meet it.
/// So the folders that hold both are put together in memory.
namespace lamarck::evaluator {

/// Where many files are to be shown, they are links into this folder of the tree, which shows the original.
constexpr std::string_view k_originals_entry = "/.lamarck-originals";

struct MergedEntry {
    enum class Kind { folder, link_to_copy, link, mounted_folder, mounted_file };

    Kind kind = Kind::folder;
    std::string place; ///< In the tree.
    std::string source;
};

/// Each folder comes before its entries.
using MergedTree = std::vector<MergedEntry>;

/// Empty if the copy itself will do, since no original is to be shown.
MergedTree merge_tree(const Confinement& confinement);

/// Does to the copy what a command has done to the folders in memory. `root` leads to the root of its namespace.
void write_back(const MergedTree& merged, const Confinement& confinement, const std::string& root);

} // namespace lamarck::evaluator
