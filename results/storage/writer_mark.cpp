#include "results/storage/writer_mark.hpp"

#include "results/storage/file_system.hpp"
#include "results/storage/lock.hpp"
#include "support/clock.hpp"

#include <array>
#include <cerrno>
#include <climits>
#include <thread>

#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/xattr.h>

namespace lamarck::results {
namespace fs = std::filesystem;
namespace {

constexpr const char* k_mark_attribute = "user.lamarck.writer";
constexpr double k_seconds_to_follow = 1;
constexpr std::chrono::milliseconds k_polling_pause{5};

struct WriterMark {
    std::string writer; ///< As its lock file names it.
    fs::path database;
};

/// The inode keeps the mark from counting for a copy, since `cp -a` copies attributes too.
std::string inode_line(const fs::path& file)
{
    struct stat status {};
    ::stat(file.c_str(), &status);
    return fmt::format("{}\n", status.st_ino);
}

std::optional<WriterMark> read_mark(const fs::path& database)
{
    std::array<char, std::size_t{2} * PATH_MAX> buffer{};
    const ssize_t size = ::getxattr(database.c_str(), k_mark_attribute, buffer.data(), buffer.size());
    const std::string_view text(buffer.data(), size > 0 ? static_cast<std::size_t>(size) : 0);
    const std::string inode = inode_line(database);
    const std::size_t end = text.find('\n', inode.size());
    if (!text.starts_with(inode) || end == std::string_view::npos) {
        return std::nullopt;
    }
    return WriterMark{std::string(text.substr(inode.size(), end - inode.size())), text.substr(end + 1)};
}

/// Whether a writer has yet to notice that its file has come to this name, or has left it.
bool is_writer_behind(const fs::path& database)
{
    std::error_code ignored;
    if (const auto mark = read_mark(database)) {
        return !fs::equivalent(mark->database, database, ignored) && WriteLock::holder(mark->database) == mark->writer;
    }
    const bool has_marks = ::getxattr(database.c_str(), k_mark_attribute, nullptr, 0) >= 0 || errno != ENOTSUP;
    const auto holder = has_marks ? WriteLock::find_holder(database) : std::nullopt;
    return holder && holder->is_locking;
}

void fetch_journal(const fs::path& old_name, const fs::path& database)
{
    std::error_code error;
    for (const char* suffix : {"-wal", "-journal"}) {
        const fs::path journal = old_name.native() + suffix;
        const auto written = fs::last_write_time(journal, error);
        // A log does not fit a file that another program has written since. A rollback journal is always the older.
        const bool fits =
            !error && (journal.native().ends_with("-journal") || fs::last_write_time(database, error) <= written);
        const fs::path target = database.native() + suffix;
        if (fits && (!fs::exists(target, error) || fs::is_empty(target, error))) {
            fs::rename(journal, target, error);
        }
    }
}

} // namespace

void set_writer_mark(const fs::path& database)
{
    const std::string text = inode_line(database) + WriteLock::own_name() + "\n" + database.native();
    ::setxattr(database.c_str(), k_mark_attribute, text.data(), text.size(), 0);
}

void remove_writer_mark(const fs::path& database)
{
    // A writer that was displaced finds its successor's.
    if (const auto mark = read_mark(database); mark && mark->writer == WriteLock::own_name()) {
        ::removexattr(database.c_str(), k_mark_attribute);
    }
}

std::optional<fs::path> settle_rename(const fs::path& database)
{
    const fs::path file = side_file(database, "");
    for (const support::Stopwatch waited; is_writer_behind(file) && waited.seconds() < k_seconds_to_follow;) {
        std::this_thread::sleep_for(k_polling_pause);
    }
    const auto mark = read_mark(file);
    // What lies at the old name belongs to this file only as long as no other writer has been there.
    if (!mark || mark->database == file || mark->writer.empty() ||
        WriteLock::last_holder(mark->database) != mark->writer) {
        return std::nullopt;
    }
    if (WriteLock::holder(mark->database)) {
        return mark->database;
    }
    if (std::error_code ignored; !fs::exists(mark->database, ignored)) {
        fetch_journal(mark->database, file);
    }
    return std::nullopt;
}

} // namespace lamarck::results
