#pragma once

#include "tools/diagnose/copy/compilers.hpp"
#include "tools/diagnose/copy/working_copy.hpp"

/// The copy of the user's folder, of which each evaluation takes one of its own.
namespace lamarck::tools::diagnose {

/// In a diagnosis's folder. By it, links reach the large read-only files of the tree, whose own paths lead to the copy.
constexpr std::string_view k_originals_folder = "originals";

/// Makes the copy. In its Makefiles, CMake files and shell scripts, the absolute paths of compilers then lead to their
/// stand-ins. Throws InputError.
void copy_tree(const Request& request, WorkingCopy& copy, NamedCompilers& compilers);

/// Evaluations share one copy of each large file. From now on, each gets its own of those that a run has written.
void unshare_written_files(const WorkingCopy& copy);

} // namespace lamarck::tools::diagnose
