#include "results/writable_database.hpp"

#include "problems/inputs/own_files.hpp"
#include "results/opening.hpp"
#include "results/storage/file_system.hpp"
#include "results/storage/signature.hpp"
#include "results/storage/writer_mark.hpp"
#include "support/free_name.hpp"

#include <array>

#include <fmt/core.h>
#include <unistd.h>

namespace lamarck::results {
namespace fs = std::filesystem;
namespace {

constexpr double k_polling_seconds = 0.05;
/// A failed attempt may have copied the whole database.
constexpr double k_seconds_after_failure = 2;

/// SQLite deletes whatever has the name of a journal.
void require_no_foreign_journal(const fs::path& database)
{
    for (const char* suffix : {"-wal", "-journal"}) {
        std::error_code ignored;
        const fs::path file = side_file(database, suffix);
        if (!fs::exists(database, ignored) && fs::is_regular_file(file, ignored) && !fs::is_empty(file, ignored) &&
            !is_journal(file)) {
            throw support::InputError(fmt::format("{}: would be replaced by the journal of the database {}; move it "
                                                  "away, or choose another name with --db",
                                                  file.string(), database.string()));
        }
    }
}

std::unique_ptr<WriteLock> lock_under_any_name(const fs::path& file, const support::Flag* stop)
{
    if (const auto other_name = settle_rename(file)) {
        throw support::Failure(fmt::format("{}: {} is writing it as {}; wait for that to end, or use another --db",
                                           file.string(), WriteLock::last_holder(*other_name), other_name->string()));
    }
    require_no_foreign_journal(file);
    return std::make_unique<WriteLock>(file, stop);
}

/// The old name if it is free, else one beside it, or in the current folder if the old one is gone.
fs::path name_for_copy(const fs::path& old_name)
{
    const bool has_folder = ::access(old_name.parent_path().c_str(), W_OK) == 0;
    return support::free_name(has_folder ? old_name : fs::current_path() / old_name.filename());
}

void remove_if_there(const TrackedFile& file)
{
    if (const auto path = file.path()) {
        ::unlink(path->c_str());
    }
}

} // namespace

WritableDatabase::WritableDatabase(const fs::path& file, const support::Flag* stop)
    : m_stop(stop), m_lock(lock_under_any_name(file, stop)), m_connection(open_for_writing(file))
{
    track();
    m_thread = std::thread([this] {
        for (double pause = k_polling_seconds; !support::wait_readable(std::array{m_is_closing.descriptor()}, pause);) {
            pause = follow() ? k_polling_seconds : k_seconds_after_failure;
        }
    });
}

WritableDatabase::~WritableDatabase()
{
    m_is_closing.raise();
    m_thread.join();
    follow();
    if (const auto file = m_file.path()) {
        remove_writer_mark(*file);
    }
}

bool WritableDatabase::follow() noexcept
{
    try {
        m_connection.when_idle([this] {
            if (!m_file.has_left(m_connection.real_file())) {
                return;
            }
            if (const auto file = m_file.path()) {
                return move_to(*file);
            }
            // The file may still exist as a hard link.
            m_connection.run("PRAGMA wal_checkpoint(PASSIVE)");
            write_again();
        });
        return true;
    } catch (const std::exception&) {
        return false;
    }
}

void WritableDatabase::track()
{
    const fs::path file = m_connection.real_file();
    m_file = TrackedFile(file);
    m_log = TrackedFile(file.native() + "-wal");
    problems::add_own_database(file);
    m_log_index = TrackedFile(file.native() + "-shm");
    set_writer_mark(file);
}

void WritableDatabase::move_to(const fs::path& file)
{
    try {
        switch_to(file, [&] { bring_log_to(file); });
    } catch (const support::Failure&) {
        if (const auto holder = WriteLock::holder(file); !holder || holder == WriteLock::own_name()) {
            throw;
        }
        // Another writer was quicker, and the file is now that one's.
        write_again();
    }
    m_connection.run("PRAGMA wal_checkpoint(PASSIVE)");
}

void WritableDatabase::write_again()
{
    // A failed import removes the database that it has made.
    if (m_connection.integer("SELECT count(*) FROM revision") == 0) {
        return;
    }
    // Another database at the old name would take the log for its own.
    remove_if_there(m_log);
    remove_if_there(m_log_index);
    const fs::path file = side_file(name_for_copy(m_connection.real_file()), "");
    const bool has_log = m_log && !why_shared(file);
    switch_to(file, [&] {
        try {
            m_connection.run("VACUUM INTO ?", {file.native()});
        } catch (const std::exception&) {
            ::unlink(file.c_str());
            throw;
        }
        Connection(file, Connection::Mode::existing).execute(has_log ? "PRAGMA journal_mode = WAL" : "");
    });
}

/// The old lock goes last, so that others wait until the new name is ready.
void WritableDatabase::switch_to(const fs::path& file, const std::function<void()>& prepare)
{
    const bool is_new_name = file != m_connection.real_file();
    if (is_new_name && WriteLock::holder(file) == WriteLock::own_name()) {
        // The lock file is there already, as when the folder was renamed.
        m_lock.reset();
    }
    auto lock = is_new_name ? std::make_unique<WriteLock>(file, m_stop) : nullptr;
    prepare();
    m_connection.reopen(file);
    track();
    if (lock) {
        m_lock = std::move(lock);
    }
}

void WritableDatabase::bring_log_to(const fs::path& file) const
{
    if (const auto log = m_log.path()) {
        // Readers that came by the old name share both files with us, and so remain protected.
        fs::rename(*log, file.native() + "-wal");
        if (const auto index = m_log_index.path()) {
            fs::rename(*index, file.native() + "-shm");
        }
    } else if (m_log) {
        if (m_connection.integer("PRAGMA wal_checkpoint(TRUNCATE)") != 0) {
            throw support::Failure("a reader keeps the deleted log from being moved into " + file.string());
        }
        remove_if_there(m_log_index);
    }
}

} // namespace lamarck::results
