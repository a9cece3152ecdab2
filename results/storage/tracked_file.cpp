#include "results/storage/tracked_file.hpp"

#include <cerrno>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

namespace lamarck::results {
namespace fs = std::filesystem;

TrackedFile::TrackedFile(const fs::path& file) : m_descriptor(::open(file.c_str(), O_PATH | O_CLOEXEC)) {}

bool TrackedFile::has_left(const fs::path& path) const
{
    struct stat tracked {};
    struct stat named {};
    if (::fstat(m_descriptor.get(), &tracked) != 0) {
        return false;
    }
    if (::lstat(path.c_str(), &named) != 0) {
        return errno == ENOENT || errno == ENOTDIR;
    }
    return tracked.st_ino != named.st_ino || tracked.st_dev != named.st_dev;
}

std::optional<fs::path> TrackedFile::path() const
{
    const auto read_name = [this] {
        std::error_code ignored;
        return fs::read_symlink(fmt::format("/proc/self/fd/{}", m_descriptor.get()), ignored);
    };
    // It may be renamed again while we look.
    for (fs::path name = read_name(), earlier; name != earlier; earlier = std::exchange(name, read_name())) {
        // These file systems keep a deleted file under such a name while it is open.
        const std::string last = name.filename();
        if (!has_left(name) && !last.starts_with(".nfs") && !last.starts_with(".fuse_hidden")) {
            return name;
        }
    }
    return std::nullopt;
}

} // namespace lamarck::results
