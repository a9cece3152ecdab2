#include "problems/inputs/file_state.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <mutex>
#include <unordered_map>

#include <sys/stat.h>

namespace lamarck::problems {
namespace {

using Kind = FileState::Kind;

/// Making a hard link moves a file's ctime, and that must not cost reading gigabytes again.
constexpr std::int64_t k_largest_with_ctime = 64 << 20;
constexpr std::size_t k_most_remembered = 250'000;

std::int64_t nanoseconds_of(const timespec& time)
{
    return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

/// 0 for a file that is so new that another write could leave the same times.
std::uint64_t trusted_stamp(const struct stat& status)
{
    using namespace std::chrono;
    const timespec changed = status.st_size > k_largest_with_ctime ? status.st_mtim : status.st_ctim;
    const nanoseconds tick = changed.tv_nsec == 0 ? milliseconds(2000) : milliseconds(20);
    if (abs(system_clock::now().time_since_epoch() - nanoseconds(nanoseconds_of(changed))) < tick) {
        return 0;
    }
    // The device is left out, since the hosts of a network file system number it differently.
    const std::array<std::int64_t, 4> fields{static_cast<std::int64_t>(status.st_ino), status.st_size,
                                             nanoseconds_of(status.st_mtim), nanoseconds_of(changed)};
    return support::digest_of(std::as_bytes(std::span(fields))).low | 1U;
}

/// The digests of files, by their stamps and devices.
class DigestMemo {
public:
    std::optional<support::Digest> find(std::uint64_t key)
    {
        const std::lock_guard lock(m_mutex);
        const auto found = m_digests.find(key);
        return found == m_digests.end() ? std::nullopt : std::optional(found->second);
    }

    void keep(std::uint64_t key, const support::Digest& digest)
    {
        const std::lock_guard lock(m_mutex);
        if (m_digests.size() >= k_most_remembered) {
            m_digests.clear();
        }
        m_digests.emplace(key, digest);
    }

private:
    std::mutex m_mutex;
    std::unordered_map<std::uint64_t, support::Digest> m_digests;
};

} // namespace

FileState state_of(const std::string& path, const FileState& known)
{
    static DigestMemo memo;
    struct stat status {};
    if (::stat(path.c_str(), &status) != 0) {
        return {};
    }
    if (!S_ISREG(status.st_mode)) {
        return {S_ISDIR(status.st_mode) ? Kind::folder : Kind::other};
    }
    const std::uint64_t stamp = trusted_stamp(status);
    if (stamp != 0 && stamp == known.stamp) {
        return {Kind::file, known.content, stamp};
    }
    const std::uint64_t key = stamp + status.st_dev;
    if (const auto remembered = stamp != 0 ? memo.find(key) : std::nullopt) {
        return {Kind::file, *remembered, stamp};
    }
    const auto content = support::digest_of_file(path);
    if (content && stamp != 0) {
        memo.keep(key, *content);
    }
    return content ? FileState{Kind::file, *content, stamp} : FileState{Kind::other};
}

FileState link_state(const std::string& path)
{
    std::error_code error;
    const std::filesystem::path target = std::filesystem::read_symlink(path, error);
    return error ? FileState() : FileState{Kind::link, support::digest_of(target.native())};
}

std::vector<std::string> entries_of(const std::string& folder)
{
    std::vector<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        names.push_back(entry->path().filename());
    }
    std::sort(names.begin(), names.end());
    return names;
}

} // namespace lamarck::problems
