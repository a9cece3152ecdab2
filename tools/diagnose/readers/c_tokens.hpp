#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace lamarck::tools::diagnose {

constexpr std::size_t k_max_c_nesting = 200;

struct CToken {
    std::string_view text;
    std::size_t line = 0;
    std::size_t last = 0; ///< Of an opening bracket, the position of the closing one. Of any other token, its own.

    bool is_name() const;
};

/// The tokens of C or C++ source, which they point into, without comments and preprocessor lines. Of each `#if` only
/// the first branch counts, or the second after `#if 0`. Throws InputError if brackets do not match or nest too deeply.
std::vector<CToken> read_c_tokens(std::string_view source, const std::string& file);

} // namespace lamarck::tools::diagnose
