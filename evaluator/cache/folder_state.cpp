#include "evaluator/cache/folder_state.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include <fcntl.h>
#include <sys/stat.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
namespace {

constexpr std::int64_t k_microsecond = 1000;
constexpr std::int64_t k_second = 1'000'000'000;
constexpr std::int64_t k_coarsest_tick = 2 * k_second;

FolderState::Entry entry_at(const fs::path& path)
{
    struct stat status {};
    if (::lstat(path.c_str(), &status) != 0 || S_ISDIR(status.st_mode)) {
        return {status.st_mode};
    }
    return {status.st_mode, status.st_ino, status.st_size, status.st_mtim.tv_sec * k_second + status.st_mtim.tv_nsec};
}

std::map<std::string, FolderState::Entry> entries_below(const fs::path& folder)
{
    std::map<std::string, FolderState::Entry> entries;
    const std::size_t start = (folder / "").native().size();
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error), end;
         !error && entry != end; entry.increment(error)) {
        entries.emplace(entry->path().native().substr(start), entry_at(entry->path()));
    }
    return entries;
}

} // namespace

FolderState::FolderState(fs::path folder) : m_folder(std::move(folder)), m_entries(entries_below(m_folder))
{
    const std::int64_t now = std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
    std::int64_t newest = now - k_coarsest_tick;
    for (const auto& [name, entry] : m_entries) {
        newest = entry.is_file() && entry.modified < now + k_coarsest_tick ? std::max(newest, entry.modified) : newest;
    }
    // Its last digits show a time that has been dated back already.
    if (newest % k_microsecond == k_microsecond - 1) {
        return;
    }
    const std::int64_t earlier = newest - newest % k_microsecond - 1;
    const std::array<timespec, 2> times{{{0, UTIME_OMIT}, {earlier / k_second, earlier % k_second}}};
    for (auto& [name, entry] : m_entries) {
        // A file with another name may be the user's.
        if (std::error_code ignored;
            entry.is_file() && entry.modified == newest && fs::hard_link_count(m_folder / name, ignored) == 1) {
            ::utimensat(AT_FDCWD, (m_folder / name).c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
            entry = entry_at(m_folder / name);
        }
    }
}

bool FolderState::still_holds(const std::string& name) const
{
    return entry_at(m_folder / name) == m_entries.at(name);
}

FolderState::Difference FolderState::difference() const
{
    Difference difference;
    const std::map<std::string, Entry> now = entries_below(m_folder);
    for (const auto& [name, entry] : now) {
        if (const auto before = m_entries.find(name); before == m_entries.end() || before->second != entry) {
            difference.written.emplace_back(name);
        }
    }
    for (const auto& [name, entry] : m_entries) {
        if (!now.contains(name)) {
            difference.removed.emplace_back(name);
        }
    }
    return difference;
}

} // namespace lamarck::evaluator
