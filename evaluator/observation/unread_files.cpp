#include "evaluator/observation/unread_files.hpp"

#include "problems/inputs/changes.hpp"
#include "problems/inputs/file_state.hpp"
#include "problems/inputs/own_files.hpp"
#include "support/paths.hpp"

#include <array>
#include <cstring>
#include <deque>
#include <filesystem>

#include <sys/inotify.h>

namespace lamarck::evaluator {
namespace {

/// Half of what older kernels grant a user.
constexpr std::size_t k_most_watched_entries = 4096;

} // namespace

void UnreadFiles::learn(const Footprint& run, const problems::InputRecord& record, const StageFolders& folders)
{
    const std::lock_guard lock(m_mutex);
    for (const std::string& path : run.outside.outputs) {
        forget(path);
    }
    for (const std::string& path : run.opened) {
        forget(path);
        if (!problems::is_system_file(path) && !support::lies_within(path, folders.problem)) {
            watch_folder(std::filesystem::path(path).parent_path(), false, record, folders);
        }
    }
    watch_folder(folders.problem, true, record, folders);
}

std::size_t UnreadFiles::mark()
{
    const std::lock_guard lock(m_mutex);
    read_events();
    return m_opens;
}

bool UnreadFiles::was_any_opened(std::size_t mark, const problems::InputRecord& record)
{
    const std::lock_guard lock(m_mutex);
    read_events();
    bool is_any_unknown = false;
    for (const auto& [path, last] : m_last_opens) {
        if (last > mark) {
            forget(path);
            is_any_unknown = is_any_unknown ||
                             !(record.files.contains(path) || record.is_output(path) || problems::is_own_file(path));
        }
    }
    return is_any_unknown;
}

void UnreadFiles::watch_folder(const std::string& start, bool is_recursive, const problems::InputRecord& record,
                               const StageFolders& folders)
{
    namespace fs = std::filesystem;
    if (!m_folders.insert(start).second) {
        return;
    }
    if (!m_events) {
        m_events = support::Descriptor(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
    }
    const fs::path work_folder = fs::path(folders.search).parent_path();
    for (std::deque<fs::path> left{start}; !left.empty(); left.pop_front()) {
        std::error_code error;
        for (fs::directory_iterator entry(left.front(), error); !error && entry != fs::directory_iterator();
             entry.increment(error)) {
            if (++m_entries > k_most_watched_entries) {
                return;
            }
            std::error_code ignored;
            const fs::path path = entry->is_symlink(ignored) ? fs::canonical(*entry, ignored) : entry->path();
            if (entry->is_directory(ignored)) {
                if (is_recursive && path != work_folder && !path.filename().native().starts_with('.') &&
                    m_folders.insert(path).second) {
                    left.push_back(path);
                }
            } else if (entry->is_regular_file(ignored) && !record.files.contains(path) &&
                       !record.is_output(path.native())) {
                if (const int watch = ::inotify_add_watch(m_events.get(), path.c_str(), IN_OPEN); watch >= 0) {
                    m_watches.emplace(path, watch);
                    m_paths.emplace(watch, path);
                }
            }
        }
    }
}

void UnreadFiles::forget(const std::string& path)
{
    if (const auto watch = m_watches.extract(path)) {
        ::inotify_rm_watch(m_events.get(), watch.mapped());
        m_paths.erase(watch.mapped());
    }
}

void UnreadFiles::read_events()
{
    // An event for a file has no name behind it.
    std::array<char, 256 * sizeof(inotify_event)> bytes{};
    while (const std::size_t size = m_events ? support::read_some(m_events.get(), bytes).value_or(0) : 0) {
        for (std::size_t offset = 0; offset < size; offset += sizeof(inotify_event)) {
            int watch = 0;
            std::uint32_t mask = 0;
            std::memcpy(&watch, &bytes.at(offset + offsetof(inotify_event, wd)), sizeof watch);
            std::memcpy(&mask, &bytes.at(offset + offsetof(inotify_event, mask)), sizeof mask);
            if (const auto path = m_paths.find(watch); path != m_paths.end() && (mask & IN_OPEN) != 0) {
                m_last_opens[path->second] = ++m_opens;
            }
        }
    }
}

} // namespace lamarck::evaluator
