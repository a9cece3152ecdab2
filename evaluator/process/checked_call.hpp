#pragma once

#include <cerrno>
#include <system_error>

namespace lamarck::evaluator {

/// The result of a system call. Throws std::system_error with errno if it is negative.
inline int checked_call(long result)
{
    if (result < 0) {
        throw std::system_error(errno, std::generic_category());
    }
    return static_cast<int>(result);
}

} // namespace lamarck::evaluator
