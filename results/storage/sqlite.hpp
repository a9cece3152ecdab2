#pragma once

#include "support/error.hpp"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

/// A thin layer over SQLite. Errors name the file: InputError if it is no sound database, else Failure.
namespace lamarck::results {

/// There is no room for the database, on the disk or in the user's quota. What was committed is safe.
class DiskFull : public support::Failure {
public:
    using support::Failure::Failure;
};

/// A value for a `?` in a statement. Texts are not copied before the statement is given them.
class Argument {
public:
    using Content = std::variant<std::monostate, std::int64_t, double, std::string_view>;

    Argument() = default;
    Argument(double value) : m_content(value) {}
    Argument(std::string_view text) : m_content(text) {}
    Argument(const std::string& text) : m_content(std::string_view(text)) {}

    template <typename Whole>
    requires std::is_integral_v<Whole> || std::is_enum_v<Whole> Argument(Whole value)
        : m_content(static_cast<std::int64_t>(value))
    {
    }

    /// NULL where there is no value.
    template <typename Inner>
    Argument(const std::optional<Inner>& value) : Argument(value ? Argument(*value) : Argument())
    {
    }

    const Content& content() const { return m_content; }

private:
    Content m_content;
};

class Connection;

/// Marks a connection as busy for as long as it lives; see Connection::when_idle.
class ConnectionUse {
public:
    explicit ConnectionUse(const Connection& connection);
    ConnectionUse(const ConnectionUse&) = delete;
    ConnectionUse& operator=(const ConnectionUse&) = delete;
    ~ConnectionUse();

private:
    const Connection& m_connection;
};

/// The rows of a query, which must not outlive its connection.
class Rows {
public:
    Rows(const Rows&) = delete;
    Rows& operator=(const Rows&) = delete;
    ~Rows();

    /// Moves to the first or next row. False at the end.
    bool next();

    bool is_null(int column) const;
    std::int64_t integer(int column) const;
    double real(int column) const;
    /// Valid until the next row. NULL reads as empty.
    std::string_view text(int column) const;
    /// Whatever it holds, valid until the next row.
    Argument value(int column) const;

    template <typename Type>
    std::optional<Type> maybe(int column) const
    {
        if constexpr (std::is_floating_point_v<Type>) {
            return is_null(column) ? std::nullopt : std::optional(real(column));
        } else {
            return is_null(column) ? std::nullopt : std::optional(static_cast<Type>(integer(column)));
        }
    }

private:
    friend class Connection;
    Rows(const Connection& connection, std::string_view sql, std::span<const Argument> arguments);

    const Connection& m_connection;
    ConnectionUse m_use;
    sqlite3_stmt* m_statement;
};

/// Used by one thread, but for when_idle().
class Connection {
public:
    enum class Mode {
        create,   ///< For the writer, which has priority over readers.
        reopened, ///< Likewise, where the file must exist.
        existing,
        read_only, ///< It cannot even roll back what a dead writer left half done.
        frozen,    ///< It takes no locks, for a file that nobody writes.
        scratch    ///< Empty, private, and gone when it is closed. The file's name serves only in messages.
    };

    Connection(const std::filesystem::path& file, Mode mode);

    const std::filesystem::path& file() const { return m_file; }
    /// Absolute, and without links.
    std::filesystem::path real_file() const;

    /// Runs `task` if no query or transaction is open, and makes other threads wait for it. Any thread may call this.
    void when_idle(const std::function<void()>& task) const;

    /// Goes on as the writer of another file, which must exist. Only within when_idle(). file() stays as it was.
    void reopen(const std::filesystem::path& file);

    /// The file's first 100 bytes, or fewer. Reading them takes no lock and recovers nothing.
    std::string header() const;

    /// A scratch connection with the present content, under the same name.
    Connection copy() const;

    /// Whether closing leaves a write-ahead log as it is. Otherwise the last to close moves it into the file.
    void keep_log(bool keeps) const;

    /// Statements are prepared once and kept.
    Rows query(std::string_view sql, std::initializer_list<Argument> arguments = {}) const;
    void run(std::string_view sql, std::initializer_list<Argument> arguments = {}) const;
    /// Returns the new row's id.
    std::int64_t insert(std::string_view sql, std::initializer_list<Argument> arguments) const;
    std::int64_t insert(std::string_view sql, std::span<const Argument> arguments) const;
    /// The first column of the first row; zero if there is none.
    std::int64_t integer(std::string_view sql, std::initializer_list<Argument> arguments = {}) const;
    /// Runs several statements.
    void execute(const std::string& script) const;
    /// False if other connections are in the way for more than a moment.
    bool execute_unless_busy(const std::string& script) const;

private:
    friend class ConnectionUse;
    friend class Rows;
    friend class Transaction;

    struct Activity;

    struct Closer {
        void operator()(sqlite3* handle) const;
        void operator()(sqlite3_stmt* statement) const;
    };

    sqlite3_stmt* idle_statement(std::string_view sql) const;
    sqlite3_stmt* bound_statement(std::string_view sql, std::span<const Argument> arguments) const;
    void check(int code) const;

    std::filesystem::path m_file;
    std::filesystem::path m_real_file;
    std::shared_ptr<Activity> m_activity;
    std::unique_ptr<sqlite3, Closer> m_handle;
    mutable std::multimap<std::string, std::unique_ptr<sqlite3_stmt, Closer>, std::less<>> m_statements;
};

/// Rolls back unless it was committed. One that only reads sees the database as it was at its first query.
class Transaction {
public:
    enum class Kind { read, write };

    Transaction(const Connection& connection, Kind kind);
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;
    ~Transaction();

    void commit();

private:
    const Connection& m_connection;
    bool m_is_open = true;
};

} // namespace lamarck::results
