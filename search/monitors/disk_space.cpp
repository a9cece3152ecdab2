#include "search/monitors/disk_space.hpp"

#include "support/descriptor.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <cerrno>

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

namespace lamarck::search {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t k_probe_bytes = 64 << 10;

// With more than this, the complaint is about something else: semaphores and shared memory run out with the same words.
constexpr std::uint64_t k_ample_bytes = std::uint64_t{4} << 30U;
constexpr std::uint64_t k_ample_files = 10'000;

bool mentions_error(std::string_view text, int error)
{
    return support::contains(support::to_lower(text), support::to_lower(support::error_text(error)));
}

/// A quota shows only in a write, and on NFS only when the file is closed.
bool refuses_a_file(const fs::path& folder)
{
    const fs::path probe = folder / (".lamarck-probe-" + std::to_string(::getpid()));
    const int file = ::open(probe.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    int error = file < 0 || !support::write_all(file, std::string(k_probe_bytes, 'x')) ? errno : 0;
    if (file >= 0) {
        error = ::close(file) != 0 && error == 0 ? errno : error;
        ::unlink(probe.c_str());
    }
    return error == ENOSPC || error == EDQUOT;
}

bool is_nearly_full(const fs::path& folder)
{
    struct statvfs status {};
    return ::statvfs(folder.c_str(), &status) == 0 && (status.f_bavail * status.f_frsize < k_ample_bytes ||
                                                       (status.f_files > 0 && status.f_favail < k_ample_files));
}

} // namespace

bool mentions_full_disk(std::string_view text)
{
    return mentions_error(text, ENOSPC) || mentions_error(text, EDQUOT);
}

std::optional<fs::path> find_full_folder(const problems::Outcome& failure, const fs::path& work_folder)
{
    const std::string said = failure.message + failure.log;
    const bool complains = mentions_error(said, ENOSPC);
    if (refuses_a_file(work_folder) || mentions_error(said, EDQUOT) || (complains && is_nearly_full(work_folder))) {
        return work_folder;
    }
    std::error_code ignored;
    const fs::path temporary = fs::temp_directory_path(ignored);
    return complains && is_nearly_full(temporary) ? std::optional(temporary) : std::nullopt;
}

} // namespace lamarck::search
