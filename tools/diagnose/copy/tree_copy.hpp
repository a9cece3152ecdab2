#pragma once

#include "tools/diagnose/copy/compilers.hpp"
#include "tools/diagnose/copy/working_copy.hpp"

/// The diagnosis's copy of the user's tree. Each evaluation copies it again.
namespace lamarck::tools::diagnose {

/// A folder in a diagnosis's folder through which links reach the user's large read-only files. Their own paths will
/// not do, since those lead to the copy.
constexpr std::string_view k_originals_folder = "originals";

/// Makes the copy. In its Makefiles, CMake files and shell scripts, the absolute paths of compilers then lead to their
/// wrappers. Throws InputError.
void copy_tree(const Request& request, WorkingCopy& copy, NamedCompilers& compilers);

/// Evaluations share one copy of each large file. From now on, each gets its own of those that a run has written.
void unshare_written_files(const WorkingCopy& copy);

} // namespace lamarck::tools::diagnose
