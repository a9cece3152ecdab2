#include "problems/inputs/own_files.hpp"

#include "problems/inputs/file_state.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>

namespace lamarck::problems {
namespace fs = std::filesystem;
namespace {

std::mutex g_databases_mutex;
std::set<std::string> g_own_databases;

bool was_written_here(const std::string& database)
{
    const std::lock_guard lock(g_databases_mutex);
    return g_own_databases.contains(database);
}

struct OpenFile {
    std::string target;
    bool is_written = false;
};

OpenFile open_file(const fs::path& link)
{
    std::error_code ignored;
    // The link's permissions show how the file was opened.
    const bool is_written =
        (fs::symlink_status(link, ignored).permissions() & fs::perms::owner_write) != fs::perms::none;
    return {fs::read_symlink(link, ignored), is_written};
}

/// For each process that reads a pipe as its standard input, its folder of descriptors by the pipe's name.
std::multimap<std::string, std::string> pipe_readers()
{
    std::multimap<std::string, std::string> readers;
    for (const std::string& name : entries_of("/proc")) {
        std::error_code ignored;
        const std::string descriptors = "/proc/" + name + "/fd/";
        if (support::is_digit(name.front())) {
            readers.emplace(fs::read_symlink(descriptors + "0", ignored), descriptors);
        }
    }
    return readers;
}

std::set<std::string> find_own_logs()
{
    std::vector<OpenFile> pending{open_file("/proc/self/fd/1"), open_file("/proc/self/fd/2")};
    std::optional<std::multimap<std::string, std::string>> readers;
    std::set<std::string> logs;
    while (!pending.empty()) {
        const OpenFile file = std::move(pending.back());
        pending.pop_back();
        if (std::error_code ignored; file.is_written && fs::is_regular_file(file.target, ignored)) {
            logs.insert(file.target);
        } else if (file.is_written && file.target.starts_with("pipe:")) {
            readers = readers ? std::move(readers) : pipe_readers();
            while (const auto reader = readers->extract(file.target)) {
                for (const std::string& number : entries_of(reader.mapped())) {
                    pending.push_back(open_file(reader.mapped() + number));
                }
            }
        }
    }
    return logs;
}

std::string first_bytes(const std::string& path)
{
    constexpr std::size_t k_bytes = 1024;
    std::string bytes(k_bytes, '\0');
    if (std::error_code ignored; fs::is_regular_file(path, ignored)) {
        std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes));
    }
    return bytes;
}

bool is_open_here(const std::string& path)
{
    const std::vector<std::string> numbers = entries_of("/proc/self/fd");
    return std::any_of(numbers.begin(), numbers.end(),
                       [&](const std::string& number) { return open_file("/proc/self/fd/" + number).target == path; });
}

/// Closing any descriptor of a database drops this process's locks on it, so one that we use is not opened again.
bool is_database(const std::string& path)
{
    constexpr std::size_t k_application_id_offset = 68;
    if (std::error_code ignored;
        fs::exists(path + "-lock", ignored) || (fs::exists(path + "-shm", ignored) && is_open_here(path))) {
        return true;
    }
    const std::string start = first_bytes(path);
    return start.starts_with("SQLite format 3") && start.substr(k_application_id_offset).starts_with("LMRK");
}

} // namespace

const std::set<std::string>& own_logs()
{
    static const std::set<std::string> k_logs = find_own_logs();
    return k_logs;
}

void add_own_database(std::string path)
{
    const std::lock_guard lock(g_databases_mutex);
    g_own_databases.insert(std::move(path));
}

bool is_own_file(const std::string& path)
{
    for (const std::string_view ending : {"-wal", "-shm", "-lock", "-journal", "-serve", "-job", ".log", ".sbatch"}) {
        const std::string base = path.ends_with(ending) ? path.substr(0, path.size() - ending.size()) : "";
        if (!base.empty() && (was_written_here(base) || is_database(base))) {
            return true;
        }
    }
    const std::string name = fs::path(path).filename();
    return name == "lamarck-work" || (name.starts_with(".lamarck-") && name.ends_with(".tmp")) ||
           own_logs().contains(path) || is_database(path) ||
           (name.ends_with(".html") && support::contains(first_bytes(path), R"(name="generator" content="lamarck)"));
}

} // namespace lamarck::problems
