#pragma once

#include <filesystem>
#include <string>

namespace lamarck::tools::fortran {

/// A file as it is on disk, with its line ends and byte order mark.
struct SourceText {
    std::string name;
    std::string bytes;
};

/// The name of a made-up file that has a `#define` for each macro of the compilers' command lines.
constexpr std::string_view k_command_line_file = "command line";

/// True for the endings of Fortran sources, of free or fixed form, in either letter case.
bool is_fortran(const std::filesystem::path& file);

} // namespace lamarck::tools::fortran
