#pragma once

#include "results/storage/sqlite.hpp"

#include <functional>
#include <unordered_map>
#include <vector>

namespace lamarck::results {

/// Copies rows between two databases, with every column that the schema has, and gives ids and references the numbers
/// that they have in the target. The ids of all tables must be matched before a row that refers to them is copied.
class TableCopier {
public:
    /// Gives a text column's new content, or nothing to leave it as it is.
    using Rewriter = std::function<std::optional<std::string>(std::string_view column, std::string_view text)>;

    /// The connections must outlive the copier.
    TableCopier(const Connection& source, const Connection& target) : m_source(source), m_target(target) {}

    /// Matches rows by their `uid`, and numbers those that the target lacks.
    void match_by_uid(const std::string& table);

    /// Matches one row with that of the target, or else numbers it as new.
    void match(const std::string& table, std::int64_t source_id, std::optional<std::int64_t> target_id);

    /// Throws InputError for a reference to a row that the source lacks.
    std::int64_t target_id(const std::string& table, std::int64_t source_id) const;
    bool is_new(const std::string& table, std::int64_t source_id) const;

    /// Copies the rows that the target lacks, in order, and returns their number.
    std::size_t copy_new(const std::string& table, const Rewriter& rewrite = {});

    /// Puts one row in the place of its match.
    void overwrite(const std::string& table, std::int64_t source_id, const Rewriter& rewrite = {});

private:
    struct Table {
        std::vector<std::string> columns;  ///< `id` comes first.
        std::vector<std::string> referred; ///< For each column, the table whose ids it holds, if any.
        std::string select;
        std::string replace;
        std::int64_t last_old_id = 0;
        std::int64_t last_id = 0;
        std::unordered_map<std::int64_t, std::int64_t> ids;
    };

    Table& describe(const std::string& name);
    void copy_row(const Table& table, const Rows& row, const Rewriter& rewrite) const;

    const Connection& m_source;
    const Connection& m_target;
    std::map<std::string, Table> m_tables;
};

} // namespace lamarck::results
