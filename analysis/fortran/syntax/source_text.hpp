#pragma once

#include <string>

namespace lamarck::analysis::fortran {

/// A file as it is on disk, with its line ends and byte order mark.
struct SourceText {
    std::string name;
    std::string bytes;
};

} // namespace lamarck::analysis::fortran
