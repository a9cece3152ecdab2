#include "results/merge/table_copier.hpp"

#include "results/storage/schema.hpp"
#include "support/text.hpp"

#include <deque>

#include <fmt/core.h>

namespace lamarck::results {

void TableCopier::match_by_uid(const std::string& table)
{
    const std::string select = fmt::format("SELECT id, uid FROM {} ORDER BY id", table);
    std::unordered_map<std::int64_t, std::int64_t> known;
    for (Rows row = m_target.query(select); row.next();) {
        known.emplace(row.integer(1), row.integer(0));
    }
    describe(table);
    for (Rows row = m_source.query(select); row.next();) {
        const auto found = known.find(row.integer(1));
        match(table, row.integer(0), found == known.end() ? std::nullopt : std::optional(found->second));
    }
}

void TableCopier::match(const std::string& table, std::int64_t source_id, std::optional<std::int64_t> target_id)
{
    Table& described = describe(table);
    described.ids[source_id] = target_id ? *target_id : ++described.last_id;
}

std::int64_t TableCopier::target_id(const std::string& table, std::int64_t source_id) const
{
    if (const auto described = m_tables.find(table); described != m_tables.end()) {
        if (const auto found = described->second.ids.find(source_id); found != described->second.ids.end()) {
            return found->second;
        }
    }
    throw support::InputError(
        fmt::format("{}: this database is damaged (it refers to {} {}, which it lacks); restore it "
                    "from a copy, or leave it out",
                    m_source.file().string(), table, source_id));
}

bool TableCopier::is_new(const std::string& table, std::int64_t source_id) const
{
    return target_id(table, source_id) > m_tables.at(table).last_old_id;
}

std::size_t TableCopier::copy_new(const std::string& table, const Rewriter& rewrite)
{
    const Table& described = describe(table);
    std::size_t count = 0;
    for (Rows row = m_source.query(described.select + " ORDER BY id"); row.next();) {
        if (const auto id = described.ids.find(row.integer(0));
            id != described.ids.end() && id->second > described.last_old_id) {
            copy_row(described, row, rewrite);
            ++count;
        }
    }
    return count;
}

void TableCopier::overwrite(const std::string& table, std::int64_t source_id, const Rewriter& rewrite)
{
    const Table& described = describe(table);
    if (Rows row = m_source.query(described.select + " WHERE id = ?", {source_id}); row.next()) {
        copy_row(described, row, rewrite);
    }
}

TableCopier::Table& TableCopier::describe(const std::string& name)
{
    const auto [entry, is_first] = m_tables.try_emplace(name);
    Table& table = entry->second;
    if (is_first) {
        const Connection model = model_database();
        for (Rows row = model.query(
                 "SELECT name, iif(pk, ?1, (SELECT \"table\" FROM pragma_foreign_key_list(?1) WHERE \"from\" = name)) "
                 "FROM pragma_table_info(?1) ORDER BY pk DESC, cid",
                 {name});
             row.next();) {
            table.columns.emplace_back(row.text(0));
            table.referred.emplace_back(row.text(1));
        }
        const std::string columns = support::join(table.columns, ", ");
        table.select = fmt::format("SELECT {} FROM {}", columns, name);
        table.replace = fmt::format("REPLACE INTO {} ({}) VALUES ({})", name, columns,
                                    support::join(std::vector<std::string>(table.columns.size(), "?"), ", "));
        table.last_id = table.last_old_id = m_target.integer("SELECT max(id) FROM " + name);
    }
    return table;
}

void TableCopier::copy_row(const Table& table, const Rows& row, const Rewriter& rewrite) const
{
    std::vector<Argument> values;
    std::deque<std::string> rewritten;
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        const auto column = static_cast<int>(index);
        Argument value = row.value(column);
        if (!table.referred[index].empty() && !row.is_null(column)) {
            value = target_id(table.referred[index], row.integer(column));
        } else if (rewrite && std::holds_alternative<std::string_view>(value.content())) {
            auto text = rewrite(table.columns[index], row.text(column));
            value = text ? Argument(rewritten.emplace_back(std::move(*text))) : value;
        }
        values.push_back(value);
    }
    m_target.insert(table.replace, values);
}

} // namespace lamarck::results
