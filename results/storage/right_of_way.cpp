#include "results/storage/right_of_way.hpp"

#include "support/clock.hpp"

#include <mutex>

#include <sqlite3.h>

namespace lamarck::results {
namespace {

constexpr int k_milliseconds_between_lock_tries = 2;

sqlite3_vfs* g_plain_vfs = nullptr;
const sqlite3_io_methods* g_plain_methods = nullptr;

int lock_level(sqlite3_file* file)
{
    int level = SQLITE_LOCK_NONE;
    g_plain_methods->xFileControl(file, SQLITE_FCNTL_LOCKSTATE, &level);
    return level;
}

int lock_with_right_of_way(sqlite3_file* file, int wanted)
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

int open_with_right_of_way(sqlite3_vfs* /*ours*/, const char* name, sqlite3_file* file, int flags, int* granted)
{
    const int code = g_plain_vfs->xOpen(g_plain_vfs, name, file, flags, granted);
    if (code == SQLITE_OK && (static_cast<unsigned>(flags) & unsigned{SQLITE_OPEN_MAIN_DB}) != 0) {
        static const sqlite3_io_methods k_methods = [&] {
            g_plain_methods = file->pMethods;
            sqlite3_io_methods methods = *file->pMethods;
            methods.xLock = lock_with_right_of_way;
            return methods;
        }();
        file->pMethods = file->pMethods == g_plain_methods ? &k_methods : file->pMethods;
    }
    return code;
}

} // namespace

const char* right_of_way_vfs()
{
    static sqlite3_vfs vfs{};
    static std::once_flag registered;
    std::call_once(registered, [] {
        g_plain_vfs = sqlite3_vfs_find(nullptr);
        vfs = *g_plain_vfs;
        vfs.zName = "lamarck";
        vfs.xOpen = open_with_right_of_way;
        sqlite3_vfs_register(&vfs, 0);
    });
    return vfs.zName;
}

} // namespace lamarck::results
