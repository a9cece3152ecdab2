#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace lamarck::tools::fortran {

/// What decides whether a format writes the same when it is used again within one statement.
struct FormatShape {
    /// How many values one pass takes.
    std::size_t values = 0;
    /// It has inner parentheses, and would start again at the last of them.
    bool has_groups = false;
    /// It ends lines of its own.
    bool has_slashes = false;
    /// Empty, or why a second pass may write something else.
    std::string obstacle;
};

/// `format` has its outer parentheses.
FormatShape shape_of_format(std::string_view format);

} // namespace lamarck::tools::fortran
