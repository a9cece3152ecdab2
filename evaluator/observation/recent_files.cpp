#include "evaluator/observation/recent_files.hpp"

#include "problems/inputs/own_files.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

#include <chrono>
#include <ctime>

namespace lamarck::evaluator {
namespace fs = std::filesystem;

std::set<std::string> recently_written(const StageFolders& folders, double seconds)
{
    constexpr std::size_t k_most_entries = 20'000;
    // Files are dated by a clock that lags by up to a tick.
    timespec tick{};
    ::clock_getres(CLOCK_REALTIME_COARSE, &tick);
    const auto start = fs::file_time_type::clock::now() - std::chrono::duration<double>(seconds) -
                       std::chrono::nanoseconds(tick.tv_nsec);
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

bool is_growing_log(const std::string& path, StageFacts& facts)
{
    constexpr std::uint64_t k_largest_log = 16U << 20U;
    try {
        const std::string content = support::read_file(path, k_largest_log);
        const auto [known, is_new] = facts.possible_logs.try_emplace(path);
        StageFacts::PossibleLog& log = known->second;
        log.is_log = log.is_log || (!is_new && content.size() > log.size &&
                                    support::digest_of(std::string_view(content).substr(0, log.size)) == log.content);
        log = {content.size(), support::digest_of(content), log.is_log};
        return log.is_log;
    } catch (const support::InputError&) {
        return false;
    }
}

} // namespace lamarck::evaluator
