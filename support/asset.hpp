#pragma once

#include <string_view>

namespace lamarck::support {

/// A file of an `assets` folder, which cmake/embed.cmake compiles into the program.
struct Asset {
    std::string_view text;
    std::string_view sha256; ///< In hexadecimal.
};

} // namespace lamarck::support
