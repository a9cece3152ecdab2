#pragma once

#include "results/storage/lock.hpp"
#include "results/storage/sqlite.hpp"
#include "results/storage/tracked_file.hpp"

#include <thread>

namespace lamarck::results {

/// The write lock and the writer's connection, which stay with the file when it or its folder is renamed.
/// A database that is deleted, or replaced by another file, is written again from what is still open.
class WritableDatabase {
public:
    /// Throws as WriteLock and open_for_writing do.
    WritableDatabase(const std::filesystem::path& file, const support::Flag* stop);
    WritableDatabase(const WritableDatabase&) = delete;
    WritableDatabase& operator=(const WritableDatabase&) = delete;
    ~WritableDatabase();

    /// Its real_file() is where the database is now.
    const Connection& connection() const { return m_connection; }

    /// Catches up with a rename now, unless a query is open. A thread does so too, since an evaluation may take hours.
    /// False if that failed, as on a full disk; it is then tried again later.
    bool follow() noexcept;

private:
    void track();
    void move_to(const std::filesystem::path& file);
    void write_again();
    void switch_to(const std::filesystem::path& file, const std::function<void()>& prepare);
    void bring_log_to(const std::filesystem::path& file) const;

    const support::Flag* m_stop;
    std::unique_ptr<WriteLock> m_lock;
    Connection m_connection;
    TrackedFile m_file;
    TrackedFile m_log;
    TrackedFile m_log_index;
    support::Flag m_is_closing;
    std::thread m_thread;
};

} // namespace lamarck::results
