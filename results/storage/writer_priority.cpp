#include "results/storage/writer_priority.hpp"

#include "results/storage/tracked_file.hpp"
#include "support/clock.hpp"

#include <mutex>

#include <sqlite3.h>

namespace lamarck::results {
namespace {

constexpr int k_milliseconds_between_lock_tries = 2;

sqlite3_vfs* g_plain_vfs = nullptr;
const sqlite3_io_methods* g_plain_methods = nullptr;

/// The rollback journal of this thread's transaction, and the name that it was made under.
thread_local TrackedFile g_journal;
thread_local std::string g_journal_name;

int lock_level(sqlite3_file* file)
{
    int level = SQLITE_LOCK_NONE;
    g_plain_methods->xFileControl(file, SQLITE_FCNTL_LOCKSTATE, &level);
    return level;
}

int lock_with_priority(sqlite3_file* file, int wanted)
{
    // Others that want the exclusive lock, such as the closing of a write-ahead log, must really be alone.
    const bool is_commit = wanted == SQLITE_LOCK_EXCLUSIVE && lock_level(file) >= SQLITE_LOCK_RESERVED;
    int code = g_plain_methods->xLock(file, wanted);
    for (const support::Stopwatch waited; is_commit && code == SQLITE_BUSY;) {
        if (waited.seconds() >= k_readers_grace_seconds) {
            return lock_level(file) == SQLITE_LOCK_PENDING ? SQLITE_OK : code;
        }
        sqlite3_sleep(k_milliseconds_between_lock_tries);
        code = g_plain_methods->xLock(file, wanted);
    }
    return code;
}

int control_despite_rename(sqlite3_file* file, int operation, void* argument)
{
    // SQLite also asks when it closes the file, and then needs the truth: the log's name may be another's by now.
    if (operation == SQLITE_FCNTL_HAS_MOVED && lock_level(file) == SQLITE_LOCK_RESERVED) {
        *static_cast<int*>(argument) = 0;
        return SQLITE_OK;
    }
    return g_plain_methods->xFileControl(file, operation, argument);
}

int delete_despite_rename(sqlite3_vfs* /*ours*/, const char* name, int syncs_folder)
{
    const auto moved = name == g_journal_name ? std::exchange(g_journal, {}).path() : std::nullopt;
    return g_plain_vfs->xDelete(g_plain_vfs, moved ? moved->c_str() : name, syncs_folder);
}

int open_with_priority(sqlite3_vfs* /*ours*/, const char* name, sqlite3_file* file, int flags, int* granted)
{
    const int code = g_plain_vfs->xOpen(g_plain_vfs, name, file, flags, granted);
    if (code == SQLITE_OK && (static_cast<unsigned>(flags) & unsigned{SQLITE_OPEN_MAIN_JOURNAL}) != 0) {
        g_journal = TrackedFile(name);
        g_journal_name = name;
    }
    if (code == SQLITE_OK && (static_cast<unsigned>(flags) & unsigned{SQLITE_OPEN_MAIN_DB}) != 0) {
        static const sqlite3_io_methods k_methods = [&] {
            g_plain_methods = file->pMethods;
            sqlite3_io_methods methods = *file->pMethods;
            methods.xLock = lock_with_priority;
            methods.xFileControl = control_despite_rename;
            return methods;
        }();
        file->pMethods = file->pMethods == g_plain_methods ? &k_methods : file->pMethods;
    }
    return code;
}

} // namespace

const char* writer_priority_vfs()
{
    static sqlite3_vfs vfs{};
    static std::once_flag registered;
    std::call_once(registered, [] {
        g_plain_vfs = sqlite3_vfs_find(nullptr);
        vfs = *g_plain_vfs;
        vfs.zName = "lamarck";
        vfs.xOpen = open_with_priority;
        vfs.xDelete = delete_despite_rename;
        sqlite3_vfs_register(&vfs, 0);
    });
    return vfs.zName;
}

} // namespace lamarck::results
