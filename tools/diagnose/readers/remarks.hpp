#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace lamarck::tools::diagnose {

/// What a compiler's optimisation report says of a loop.
struct Remark {
    enum class Kind { vectorized, not_vectorized, unrolled, fully_unrolled };

    std::string file; ///< As the compiler names it.
    std::size_t line = 0;
    Kind kind = Kind::vectorized;
    std::size_t factor = 1; ///< The copies of the body that unrolling or interleaving has made.
    std::string text;
};

/// Reads `-fopt-info` of GCC and gfortran, and `-Rpass` of Clang. All other lines are passed over.
std::vector<Remark> read_remarks(std::string_view report);

} // namespace lamarck::tools::diagnose
