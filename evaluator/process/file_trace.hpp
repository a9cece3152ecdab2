#pragma once

#include "support/digest.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace lamarck::evaluator {

/// What `stat` says of a path, as far as it shows a change of content.
struct PathStatus {
    std::uint32_t mode = 0; ///< 0 if nothing is there.
    std::uint64_t inode = 0;
    std::int64_t size = 0;
    std::int64_t modified = 0; ///< In nanoseconds.

    static PathStatus of(const std::string& path);

    bool exists() const { return mode != 0; }
    bool is_file() const;
    bool is_folder() const;
    bool operator==(const PathStatus&) const = default;
};

/// What a command's processes did, or tried to do, with one path.
struct FileAccess {
    static constexpr unsigned k_examined = 1U;
    static constexpr unsigned k_read = 2U;
    static constexpr unsigned k_executed = 4U;
    static constexpr unsigned k_listed = 8U;
    static constexpr unsigned k_written = 16U; ///< Or made, replaced or removed.
    static constexpr unsigned k_appended = 32U;
    static constexpr unsigned k_read_back = 64U;    ///< Read or executed after it was written.
    static constexpr unsigned k_followed = 128U;    ///< It is a link on the way to another file.
    static constexpr unsigned k_enumerated = 256U;  ///< Listed by a program that does so for all of its entries.
    static constexpr unsigned k_sought = 512U;      ///< Examined or read before it was changed.
    static constexpr unsigned k_read_first = 1024U; ///< Read before it was changed.
    static constexpr unsigned k_changing = k_written | k_appended;

    std::string path; ///< Absolute, with no link among its folders.
    unsigned uses = 0;
    PathStatus before{};                           ///< At the first use.
    std::optional<support::Digest> content_before; ///< Of a small file that was opened to be changed in place.

    bool has(unsigned any) const { return (uses & any) != 0; }
};

struct FileTrace {
    std::vector<FileAccess> accesses;
    std::string gap;          ///< Why the command may have used more, as a phrase like "it uses a daemon".
    bool was_aborted = false; ///< It was ended, since it cannot work while it is traced. `gap` says why.
    std::uint64_t stops = 0;  ///< How often a process had to wait for the tracer.
    std::string make_calls;   ///< Digests of what each make or ninja was given; empty if none ran.

    /// At most about this many seconds were added to the command.
    double delay() const { return 50e-6 * static_cast<double>(stops); }
};

} // namespace lamarck::evaluator
