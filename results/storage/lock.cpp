#include "results/storage/lock.hpp"

#include "results/storage/file_system.hpp"
#include "support/clock.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <array>
#include <cerrno>
#include <ctime>
#include <thread>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

namespace lamarck::results {
namespace fs = std::filesystem;
namespace {

constexpr double k_heartbeat_seconds = 0.2;
/// How long a new writer listens for the heartbeat of a holder on another host.
constexpr double k_listening_seconds = 3;
/// Readers cannot wait, and go by the age of the last beat. The margin allows for the clocks of two hosts to differ.
constexpr std::time_t k_oldest_heartbeat_seconds = 15;

/// CIFS enforces locks, so ours lies beyond the text.
struct flock locked_byte()
{
    constexpr off_t k_offset = 1 << 30;
    return {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = k_offset, .l_len = 1};
}

std::string on_this_host()
{
    utsname names{};
    ::uname(&names);
    return fmt::format(" on {}", names.nodename);
}

/// What a lock file says. It is opened anew each time, which is what makes NFS refresh its cache.
struct LockFileContent {
    explicit LockFileContent(const fs::path& path) : file(::open(path.c_str(), O_RDONLY | O_CLOEXEC))
    {
        std::array<char, 256> block{};
        if (struct stat status{}; file && ::fstat(file.get(), &status) == 0) {
            const std::string_view text(block.data(), support::read_some(file.get(), block).value_or(0));
            name = support::printable(text.substr(0, text.find('\n')));
            // It is empty for a moment and on a full disk, and may hold zeros after a power cut.
            is_foreign = text.find_first_not_of('\0') != std::string_view::npos && !text.starts_with("\nstop\n") &&
                         !(name.starts_with("process ") && support::contains(name, " on "));
            asks_to_stop = support::contains(text, "\nstop");
            touched = {status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
        }
    }

    bool is_from_elsewhere() const { return !name.empty() && !name.ends_with(on_this_host()); }

    support::Descriptor file;
    std::string name;
    bool is_foreign = false; ///< Someone else's file has this name.
    bool asks_to_stop = false;
    std::pair<std::time_t, long> touched;
};

/// False if the previous holder removed the file between our opening and locking it.
bool is_still_there(int descriptor, const fs::path& file)
{
    struct stat opened {};
    struct stat named {};
    return ::fstat(descriptor, &opened) == 0 && ::stat(file.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

std::optional<std::string> listen_for_heartbeat(const fs::path& file)
{
    const LockFileContent first(file);
    for (const support::Stopwatch waited; first.is_from_elsewhere() && waited.seconds() < k_listening_seconds;) {
        std::this_thread::sleep_for(std::chrono::duration<double>(k_heartbeat_seconds / 2));
        if (const LockFileContent now(file); now.file && now.touched != first.touched) {
            return now.name;
        }
    }
    return std::nullopt;
}

[[noreturn]] void refuse_second_writer(const fs::path& database, const std::string& holder)
{
    throw support::Failure(fmt::format("{}: {} is writing it; wait for that to end, end it with `lamarck stop --db "
                                       "{}`, or use another --db",
                                       database.string(), holder, support::shell_quote(database.native())));
}

} // namespace

/// Gives the heartbeat, and looks for requests.
class WriteLock::Watcher {
public:
    Watcher(WriteLock& lock, std::string name, const support::Flag* stop, bool beats)
        : m_lock(lock), m_name(std::move(name)), m_thread([=, this] { watch(stop, beats); })
    {
    }
    Watcher(const Watcher&) = delete;
    Watcher& operator=(const Watcher&) = delete;

    ~Watcher()
    {
        m_is_over.raise();
        m_thread.join();
    }

    /// Another host took us for dead, as when this process was suspended.
    bool is_displaced(const LockFileContent& content) const
    {
        return content.is_from_elsewhere() && content.name != m_name;
    }

private:
    void watch(const support::Flag* stop, bool beats) const
    {
        while (!support::wait_readable(std::array{m_is_over.descriptor()}, k_heartbeat_seconds)) {
            if (beats) {
                ::futimens(m_lock.m_descriptor.get(), nullptr);
            }
            const bool is_lost = !is_still_there(m_lock.m_descriptor.get(), m_lock.m_file) && !retake();
            if (const LockFileContent content(m_lock.m_file);
                stop != nullptr && (is_lost || content.asks_to_stop || is_displaced(content))) {
                stop->raise();
            }
        }
    }

    /// People remove lock files that they take for stale. False if another writer has come first.
    bool retake() const
    {
        support::Descriptor file(::open(m_lock.m_file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
        struct flock lock = locked_byte();
        if (!file || ::fcntl(file.get(), F_OFD_SETLK, &lock) != 0) {
            // A network file system that fails for a moment is no reason to end the search.
            return errno != EAGAIN && errno != EACCES;
        }
        if (LockFileContent(m_lock.m_file).name.empty()) {
            support::write_all(file.get(), m_name + "\n");
        }
        m_lock.m_descriptor = std::move(file);
        return true;
    }

    WriteLock& m_lock;
    std::string m_name;
    support::Flag m_is_over;
    std::thread m_thread;
};

WriteLock::WriteLock(const fs::path& database, const support::Flag* stop) : m_file(side_file(database, "-lock"))
{
    const bool is_shared = why_shared(database).has_value();
    do {
        take(database);
        if (const auto other = is_shared ? listen_for_heartbeat(m_file) : std::nullopt) {
            refuse_second_writer(database, *other);
        }
    } while (!is_still_there(m_descriptor.get(), m_file));
    const std::string name = own_name();
    // The lock works without the name, which cannot be written on a full disk.
    if (::ftruncate(m_descriptor.get(), 0) == 0 && support::write_all(m_descriptor.get(), name + "\n") && is_shared) {
        ::fsync(m_descriptor.get());
    }
    m_watcher = std::make_unique<Watcher>(*this, name, stop, is_shared);
}

WriteLock::~WriteLock()
{
    const bool is_displaced = m_watcher->is_displaced(LockFileContent(m_file));
    m_watcher.reset();
    if (!is_displaced && is_still_there(m_descriptor.get(), m_file)) {
        ::unlink(m_file.c_str());
    }
}

void WriteLock::take(const fs::path& database)
{
    if (std::error_code ignored; fs::is_symlink(m_file, ignored) || LockFileContent(m_file).is_foreign) {
        throw support::InputError(
            fmt::format("{}: would be replaced by the lock file of {}; move it away, or choose another place",
                        m_file.string(), database.string()));
    }
    m_descriptor = support::Descriptor(::open(m_file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (!m_descriptor) {
        const int error = errno;
        if (const auto other = holder(database)) {
            refuse_second_writer(database, *other);
        }
        throw support::InputError(fmt::format("{}: cannot be written: {}; choose another place with --db",
                                              database.string(), support::error_text(error)));
    }
    if (struct flock lock = locked_byte(); ::fcntl(m_descriptor.get(), F_OFD_SETLK, &lock) != 0) {
        if (errno != EAGAIN && errno != EACCES) {
            support::throw_system_failure(database.string() + ": cannot be locked, so keep it on a file system with "
                                                              "locks (on Lustre, the mount option flock)");
        }
        refuse_second_writer(database, holder(database).value_or("another process"));
    }
}

std::optional<WriteLock::Holder> WriteLock::find_holder(const fs::path& database)
{
    const LockFileContent content(side_file(database, "-lock"));
    struct flock lock = locked_byte();
    if (content.file && ::fcntl(content.file.get(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK) {
        return Holder{content.name.empty() ? "another process" : content.name};
    }
    const bool beats = content.is_from_elsewhere() &&
                       std::time(nullptr) - content.touched.first <= k_oldest_heartbeat_seconds && why_shared(database);
    return beats ? std::optional(Holder{content.name, false}) : std::nullopt;
}

std::optional<std::string> WriteLock::holder(const fs::path& database)
{
    const auto found = find_holder(database);
    return found ? std::optional(found->name) : std::nullopt;
}

std::string WriteLock::last_holder(const fs::path& database)
{
    return LockFileContent(database.native() + "-lock").name;
}

std::string WriteLock::own_name()
{
    return fmt::format("process {}{}", ::getpid(), on_this_host());
}

void WriteLock::ask_to_stop(const fs::path& database)
{
    const fs::path file = side_file(database, "-lock");
    if (const LockFileContent content(file); !content.file || content.asks_to_stop) {
        return;
    }
    const support::Descriptor output(::open(file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (output ? !support::write_all(output.get(), "\nstop\n") : errno != ENOENT) {
        support::throw_system_failure(
            fmt::format("{} must be sent SIGTERM by its owner, since no request can be left in {}",
                        holder(database).value_or("the writer"), file.string()));
    }
}

} // namespace lamarck::results
