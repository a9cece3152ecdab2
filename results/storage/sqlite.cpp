#include "results/storage/sqlite.hpp"

#include "results/storage/writer_priority.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cerrno>
#include <mutex>

#include <fmt/core.h>
#include <sqlite3.h>

namespace lamarck::results {
namespace {

constexpr int k_busy_milliseconds = 60'000;
constexpr int k_moment_milliseconds = 1000;
constexpr std::uintmax_t k_header_bytes = 100;

/// As a URI, so that a name like `:memory:` or `file:x` is a file like any other.
std::string uri_of(const std::filesystem::path& file, Connection::Mode mode)
{
    std::string path = support::replace_all(std::filesystem::absolute(file).native(), "%", "%25");
    path = support::replace_all(support::replace_all(path, "?", "%3F"), "#", "%23");
    return "file://" + path + (mode == Connection::Mode::frozen ? "?immutable=1" : "");
}

int access_of(Connection::Mode mode)
{
    using Mode = Connection::Mode;
    return mode == Mode::frozen || mode == Mode::read_only    ? SQLITE_OPEN_READONLY
           : mode == Mode::existing || mode == Mode::reopened ? SQLITE_OPEN_READWRITE
                                                              : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
}

bool is_full_disk(int error)
{
    return error == ENOSPC || error == EDQUOT || error == EFBIG;
}

int bind_argument(sqlite3_stmt* statement, int position, const Argument::Content& content)
{
    if (const auto* whole = std::get_if<std::int64_t>(&content)) {
        return sqlite3_bind_int64(statement, position, *whole);
    }
    if (const auto* real = std::get_if<double>(&content)) {
        return sqlite3_bind_double(statement, position, *real);
    }
    if (const auto* text = std::get_if<std::string_view>(&content)) {
        return sqlite3_bind_text64(statement, position, text->empty() ? "" : text->data(), text->size(),
                                   SQLITE_TRANSIENT, SQLITE_UTF8); // NOLINT(performance-no-int-to-ptr)
    }
    return sqlite3_bind_null(statement, position);
}

} // namespace

struct Connection::Activity {
    std::recursive_mutex mutex; ///< Held while `uses` changes, and throughout a task of when_idle().
    int uses = 0;
};

ConnectionUse::ConnectionUse(const Connection& connection) : m_connection(connection)
{
    const std::lock_guard lock(m_connection.m_activity->mutex);
    ++m_connection.m_activity->uses;
}

ConnectionUse::~ConnectionUse()
{
    const std::lock_guard lock(m_connection.m_activity->mutex);
    --m_connection.m_activity->uses;
}

Rows::Rows(const Connection& connection, std::string_view sql, std::span<const Argument> arguments)
    : m_connection(connection), m_use(connection), m_statement(connection.bound_statement(sql, arguments))
{
}

Rows::~Rows()
{
    sqlite3_reset(m_statement);
}

bool Rows::next()
{
    const int code = sqlite3_step(m_statement);
    m_connection.check(code);
    return code == SQLITE_ROW;
}

bool Rows::is_null(int column) const
{
    return sqlite3_column_type(m_statement, column) == SQLITE_NULL;
}

std::int64_t Rows::integer(int column) const
{
    return sqlite3_column_int64(m_statement, column);
}

double Rows::real(int column) const
{
    return sqlite3_column_double(m_statement, column);
}

std::string_view Rows::text(int column) const
{
    const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(m_statement, column));
    return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(m_statement, column))};
}

Argument Rows::value(int column) const
{
    switch (sqlite3_column_type(m_statement, column)) {
    case SQLITE_NULL:
        return {};
    case SQLITE_INTEGER:
        return integer(column);
    case SQLITE_FLOAT:
        return real(column);
    default:
        return text(column);
    }
}

void Connection::Closer::operator()(sqlite3* handle) const
{
    sqlite3_close_v2(handle);
}

void Connection::Closer::operator()(sqlite3_stmt* statement) const
{
    sqlite3_finalize(statement);
}

Connection::Connection(const std::filesystem::path& file, Mode mode)
    : m_file(file), m_activity(std::make_shared<Activity>())
{
    const std::string uri = mode == Mode::scratch ? "" : uri_of(file, mode);
    sqlite3* handle = nullptr;
    const int code = sqlite3_open_v2(uri.c_str(), &handle, access_of(mode) | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX,
                                     mode == Mode::create || mode == Mode::reopened ? writer_priority_vfs() : nullptr);
    m_handle.reset(handle);
    check(code);
    sqlite3_busy_timeout(handle, k_busy_milliseconds);
    m_real_file = sqlite3_db_filename(handle, "main");
}

std::filesystem::path Connection::real_file() const
{
    const ConnectionUse use(*this);
    return m_real_file;
}

void Connection::when_idle(const std::function<void()>& task) const
{
    const std::lock_guard lock(m_activity->mutex);
    if (m_activity->uses == 0 && sqlite3_get_autocommit(m_handle.get()) != 0) {
        task();
    }
}

void Connection::reopen(const std::filesystem::path& file)
{
    const std::int64_t synchronous = integer("PRAGMA synchronous");
    Connection other(file, Mode::reopened);
    // The old handle must close before the new one reads, or it would pass on the old name of the shared memory.
    m_statements.clear();
    keep_log(true);
    m_handle = std::move(other.m_handle);
    m_real_file = other.m_real_file;
    execute(fmt::format("PRAGMA synchronous = {}; PRAGMA schema_version", synchronous));
}

std::string Connection::header() const
{
    const ConnectionUse use(*this);
    // Through SQLite's own descriptor, since closing another would drop all locks that this process has on the file.
    sqlite3_file* opened = nullptr;
    check(sqlite3_file_control(m_handle.get(), "main", SQLITE_FCNTL_FILE_POINTER, &opened));
    std::error_code ignored;
    std::string bytes(std::min(std::filesystem::file_size(m_real_file, ignored), k_header_bytes), '\0');
    if (!bytes.empty()) {
        opened->pMethods->xRead(opened, bytes.data(), static_cast<int>(bytes.size()), 0);
    }
    return bytes;
}

Connection Connection::copy() const
{
    const ConnectionUse use(*this);
    Connection scratch(m_file, Mode::scratch);
    scratch.m_real_file = m_real_file;
    // What is beyond 128 MB goes to a temporary file.
    scratch.execute("PRAGMA cache_size = -131072");
    sqlite3_backup* backup = sqlite3_backup_init(scratch.m_handle.get(), "main", m_handle.get(), "main");
    if (backup == nullptr) {
        scratch.check(SQLITE_ERROR);
    }
    sqlite3_backup_step(backup, -1);
    scratch.check(sqlite3_backup_finish(backup));
    return scratch;
}

void Connection::keep_log(bool keeps) const
{
    const ConnectionUse use(*this);
    sqlite3_db_config(m_handle.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keeps ? 1 : 0, nullptr);
}

Rows Connection::query(std::string_view sql, std::initializer_list<Argument> arguments) const
{
    return {*this, sql, {arguments.begin(), arguments.size()}};
}

void Connection::run(std::string_view sql, std::initializer_list<Argument> arguments) const
{
    for (Rows rows = query(sql, arguments); rows.next();) {
    }
}

std::int64_t Connection::insert(std::string_view sql, std::initializer_list<Argument> arguments) const
{
    const ConnectionUse use(*this);
    run(sql, arguments);
    return sqlite3_last_insert_rowid(m_handle.get());
}

std::int64_t Connection::insert(std::string_view sql, std::span<const Argument> arguments) const
{
    const ConnectionUse use(*this);
    Rows(*this, sql, arguments).next();
    return sqlite3_last_insert_rowid(m_handle.get());
}

std::int64_t Connection::integer(std::string_view sql, std::initializer_list<Argument> arguments) const
{
    Rows rows = query(sql, arguments);
    return rows.next() ? rows.integer(0) : 0;
}

void Connection::execute(const std::string& script) const
{
    const ConnectionUse use(*this);
    check(sqlite3_exec(m_handle.get(), script.c_str(), nullptr, nullptr, nullptr));
}

bool Connection::execute_unless_busy(const std::string& script) const
{
    const ConnectionUse use(*this);
    sqlite3_busy_timeout(m_handle.get(), k_moment_milliseconds);
    const int code = sqlite3_exec(m_handle.get(), script.c_str(), nullptr, nullptr, nullptr);
    sqlite3_busy_timeout(m_handle.get(), k_busy_milliseconds);
    check(code == SQLITE_BUSY ? SQLITE_OK : code);
    return code != SQLITE_BUSY;
}

sqlite3_stmt* Connection::bound_statement(std::string_view sql, std::span<const Argument> arguments) const
{
    sqlite3_stmt* statement = idle_statement(sql);
    int position = 0;
    for (const Argument& argument : arguments) {
        check(bind_argument(statement, ++position, argument.content()));
    }
    return statement;
}

sqlite3_stmt* Connection::idle_statement(std::string_view sql) const
{
    for (auto [kept, end] = m_statements.equal_range(sql); kept != end; ++kept) {
        if (sqlite3_stmt_busy(kept->second.get()) == 0) {
            return kept->second.get();
        }
    }
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(m_handle.get(), sql.data(), static_cast<int>(sql.size()), &statement, nullptr));
    m_statements.emplace(sql, statement);
    return statement;
}

void Connection::check(int code) const
{
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) {
        return;
    }
    // For a commit that has failed, SQLite does not pass the system's error on.
    const int known = sqlite3_system_errno(m_handle.get());
    const int error = code != SQLITE_IOERR && code != SQLITE_CANTOPEN ? 0 : known != 0 ? known : errno;
    const std::string fault = fmt::format("{}: {}{}", m_file.string(), sqlite3_errmsg(m_handle.get()),
                                          error == 0 ? "" : " (" + support::error_text(error) + ")");
    if (code == SQLITE_FULL || is_full_disk(error)) {
        throw DiskFull(fault +
                       "; what was stored before is safe. Make room on the disk or in your quota, then continue");
    }
    switch (code) {
    case SQLITE_NOTADB:
        throw support::InputError(fault + "; name a file that lamarck wrote, or a new one, with --db");
    case SQLITE_CORRUPT:
        throw support::InputError(fault + "; restore it from a copy, or salvage it with the .recover command of "
                                          "sqlite3");
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
        throw support::InputError(fault + "; check the path given with --db, and the permissions of file and folder");
    case SQLITE_IOERR:
        throw support::Failure(fault + "; what was stored before is safe. Check the free space and your quota, then "
                                       "continue");
    default:
        throw support::Failure(fault);
    }
}

Transaction::Transaction(const Connection& connection, Kind kind) : m_connection(connection)
{
    // Upgrading a read lock can fail at once, without the busy handler.
    connection.run(kind == Kind::write ? "BEGIN IMMEDIATE" : "BEGIN");
}

Transaction::~Transaction()
{
    if (m_is_open) {
        const ConnectionUse use(m_connection);
        sqlite3_exec(m_connection.m_handle.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    }
}

void Transaction::commit()
{
    m_connection.run("COMMIT");
    m_is_open = false;
}

} // namespace lamarck::results
