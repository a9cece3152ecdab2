#include "results/opening.hpp"

#include "results/migration.hpp"
#include "results/storage/file_system.hpp"
#include "results/storage/lock.hpp"
#include "results/storage/schema.hpp"
#include "results/storage/writer_mark.hpp"
#include "results/storage/writer_priority.hpp"
#include "support/clock.hpp"
#include "support/files.hpp"

#include <thread>

#include <fmt/core.h>
#include <unistd.h>

namespace lamarck::results {
namespace fs = std::filesystem;
using Mode = Connection::Mode;
namespace {

constexpr double k_seconds_to_open = 60;
constexpr std::chrono::milliseconds k_pause_before_reopening{20};

bool has_write_ahead_log(const Connection& connection)
{
    constexpr std::size_t k_read_version_offset = 19;
    const std::string header = connection.header();
    return header.size() > k_read_version_offset && header[k_read_version_offset] == 2;
}

bool has_pages_in_log(const fs::path& file)
{
    return support::stamp_of(side_file(file, "-wal")).size > 0;
}

void require_results(const Connection& connection)
{
    if (!has_schema(connection)) {
        throw EmptyDatabase(
            fmt::format("{}: holds no results yet; fill it with tune or import first", connection.file().string()));
    }
}

void set_journal_mode(const Connection& connection, std::string_view mode)
{
    // The switch can find a reader in its way without calling the busy handler.
    const std::string pragma = fmt::format("PRAGMA journal_mode = {}", mode);
    for (const support::Stopwatch waited; !connection.execute_unless_busy(pragma);) {
        if (waited.seconds() > k_seconds_to_open) {
            throw support::Failure(fmt::format("{}: another program keeps it open, so its journal mode cannot be set; "
                                               "close that program",
                                               connection.file().string()));
        }
        std::this_thread::sleep_for(k_pause_before_reopening);
    }
}

/// Nothing if the writer may have changed the file meanwhile.
std::optional<Connection> try_copy(const fs::path& file, Mode mode, bool are_locks_shared)
{
    const Connection source(file, mode);
    const std::int64_t version = source.integer("PRAGMA data_version");
    const support::Stopwatch copying;
    Connection copy = source.copy();
    const bool was_protected = are_locks_shared && copying.seconds() < k_readers_grace_seconds;
    return was_protected || version == source.integer("PRAGMA data_version") ? std::optional(std::move(copy))
                                                                             : std::nullopt;
}

Connection private_copy(const fs::path& file)
{
    for (const support::Stopwatch waited; waited.seconds() < k_seconds_to_open;) {
        // Where locks do not reach other hosts, a live writer's journal looks like a dead one's. Rolling it back would
        // ruin the file, so beside a writer the connection is one that cannot.
        const auto holder = WriteLock::find_holder(file);
        try {
            if (auto copy = try_copy(file, holder ? Mode::read_only : Mode::existing, !holder || holder->is_locking)) {
                return std::move(*copy);
            }
        } catch (const support::InputError&) {
            if (!holder) {
                throw;
            }
        }
        std::this_thread::sleep_for(k_pause_before_reopening);
    }
    throw support::Failure(file.string() + ": changes faster than it can be read from here; try again, or on the host "
                                           "that writes it");
}

/// Reading a write-ahead log needs side files, which cannot be made in someone else's folder, in an archive or on a
/// full disk. Where there is no log, the file alone will do.
Connection open_beside_log(const fs::path& file)
{
    const bool is_writable =
        ::access(side_file(file, "").parent_path().c_str(), W_OK) == 0 && ::access(file.c_str(), W_OK) == 0;
    try {
        if (std::error_code ignored; is_writable || fs::exists(side_file(file, "-wal"), ignored)) {
            Connection connection(file, Mode::existing);
            connection.keep_log(has_pages_in_log(file));
            connection.run("PRAGMA schema_version");
            return connection;
        }
    } catch (const support::Failure&) {
        if (has_pages_in_log(file)) {
            throw;
        }
    }
    return {file, Mode::frozen};
}

Connection open_without_changing(const fs::path& file)
{
    const Connection untouched(file, Mode::read_only);
    check_header(untouched);
    if (!has_write_ahead_log(untouched)) {
        return private_copy(file);
    }
    // A log that was brought to a network file system must not be held open, or no writer could be rid of it.
    return why_shared(file) ? open_beside_log(file).copy() : open_beside_log(file);
}

} // namespace

Connection open_for_writing(const fs::path& file)
{
    const bool is_shared = why_shared(file).has_value();
    Connection connection(file, Mode::create);
    check_header(connection);
    connection.keep_log(has_pages_in_log(file));
    if (is_shared && has_write_ahead_log(connection)) {
        // This is how SQLite reads a log without shared memory.
        connection.execute("PRAGMA locking_mode = EXCLUSIVE");
    }
    const bool is_new = !has_schema(connection);
    check_pages(connection);
    connection.keep_log(false);
    set_journal_mode(connection, is_shared ? "DELETE" : "WAL");
    connection.execute("PRAGMA locking_mode = NORMAL; PRAGMA synchronous = FULL");
    if (is_new) {
        create_schema(connection);
    } else if (schema_version(connection) < k_schema_version) {
        migrate(connection);
    }
    // Only the next use gives up an exclusive lock.
    connection.run("PRAGMA schema_version");
    return connection;
}

Connection open_for_reading(const fs::path& file, bool may_checkpoint)
{
    if (std::error_code ignored; !fs::is_regular_file(file, ignored)) {
        throw support::InputError(
            fmt::format("{}: no such database; name the one that tune or import wrote with --db", file.string()));
    }
    settle_rename(file);
    Connection connection = open_without_changing(file);
    connection.execute("PRAGMA query_only = ON");
    require_results(connection);
    // A running writer has checked the pages already, and `status` may be called often.
    if (!WriteLock::holder(file)) {
        check_pages(connection);
    }
    if (may_checkpoint) {
        connection.keep_log(false);
    }
    if (schema_version(connection) == k_schema_version) {
        return connection;
    }
    // A copy is migrated, so that the older lamarck that wrote the file can still open it.
    Connection copy = connection.copy();
    migrate(copy);
    copy.execute("PRAGMA query_only = ON");
    return copy;
}

} // namespace lamarck::results
