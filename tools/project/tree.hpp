#pragma once

#include "tools/project/words.hpp"

#include <filesystem>
#include <functional>

/// The user's files, which are read and copied and never written.
namespace lamarck::tools::project {

struct TreeSpec {
    std::filesystem::path root;
    std::filesystem::path database;
    std::vector<std::filesystem::path> own_paths; ///< Further files and folders that lamarck or a run writes.
    Words excluded;                               ///< The user's patterns.
};

/// Part of a tree, by paths relative to its root.
struct Listing {
    std::filesystem::path root;
    Words files;
    Words folders;
    Words skipped; ///< Left out though no pattern matches: configured build folders, and links that form a cycle.
};

using PathTest = std::function<bool(const std::filesystem::path& relative)>;

/// Patterns for what is never copied, whether it exists or not: version control, lamarck's own files, the output file
/// to compare, and what the user excluded. A pattern with a slash matches a path that starts with ./ at the root, and
/// any other matches a file name.
Words exclusions_of(const TreeSpec& tree);

/// The user's patterns without a ./ in front or a slash behind.
Words plain_patterns(Words patterns);

/// The pattern that matches only this path, which is relative to the root.
std::string pattern_for(const std::filesystem::path& relative);

/// The tree, without its exclusions, configured build folders and what `is_unwanted`.
/// Throws InputError if it is too large to be copied for each evaluation.
Listing list_tree(const TreeSpec& tree, const PathTest& is_unwanted);

/// Whether an absolute path is that of a device, or of the kernel's own files.
bool is_kernel_file(const std::filesystem::path& path);

/// Whether the path lies in a folder where CMake or Meson try the compiler on programs of their own.
bool is_build_system_probe(const std::filesystem::path& path);

enum class FileKind { other, intermediate, program };

/// Programs include shared libraries. Objects, archives, modules and precompiled headers are intermediate.
FileKind kind_of(const std::filesystem::path& file);

/// Whether the file's bytes hold one of the texts. False if it cannot be read.
bool mentions(const std::filesystem::path& file, const Words& texts);

/// Whether a source file has OpenMP directives or calls.
bool asks_for_openmp(const std::filesystem::path& source);

} // namespace lamarck::tools::project
