#include "evaluator/observation/recent_files.hpp"

#include "problems/inputs/own_files.hpp"

#include <chrono>

namespace lamarck::evaluator {
namespace fs = std::filesystem;

std::set<std::string> recently_written(const StageFolders& folders, double seconds)
{
    constexpr std::size_t k_most_entries = 20'000;
    constexpr double k_clock_tick = 0.01;
    const auto start = fs::file_time_type::clock::now() - std::chrono::duration<double>(seconds + k_clock_tick);
    const fs::path work_dir = fs::path(folders.search).parent_path();
    std::set<std::string> files;
    std::size_t entries = 0;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folders.problem, fs::directory_options::skip_permission_denied, error),
         end;
         !error && entry != end && ++entries <= k_most_entries; entry.increment(error)) {
        const fs::path& path = entry->path();
        std::error_code ignored;
        if (path.filename().native().starts_with('.') || path.filename() == "__pycache__" || path == work_dir ||
            path == work_dir / "cache" || path == folders.search || path == folders.evaluation) {
            entry.disable_recursion_pending();
        } else if (entry->is_regular_file(ignored) && entry->last_write_time(ignored) >= start &&
                   !problems::is_own_file(path)) {
            files.insert(path);
        }
    }
    return files;
}

} // namespace lamarck::evaluator
