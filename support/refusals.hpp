#pragma once

#include "support/error.hpp"
#include "support/numbers.hpp"

#include <cerrno>
#include <filesystem>

/// Error messages that all file readers share.
namespace lamarck::support {

[[noreturn]] inline void refuse_unreadable(const std::filesystem::path& file)
{
    const std::string reason = error_text(errno);
    throw InputError(file.string() + ": cannot be read: " + reason + "; check the path and its permissions");
}

[[noreturn]] inline void refuse_oversized(const std::filesystem::path& file, std::uint64_t limit)
{
    throw InputError(file.string() + ": is larger than the limit of " + format_bytes(limit) +
                     " for this kind of file; check that it is the right file, or split it");
}

} // namespace lamarck::support
