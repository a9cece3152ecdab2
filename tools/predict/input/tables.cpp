#include "support/error.hpp"
#include "support/text.hpp"
#include "tools/predict/input/keys.hpp"
#include "tools/predict/input/sources.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::tools::predict {
namespace {

/// A kernel, and then the value of each key.
using RowKey = std::vector<std::string>;

void require_given_columns(const std::vector<Layout>& layouts, const Columns& given)
{
    std::vector<std::string> wanted = given.keys.value_or(std::vector<std::string>());
    wanted.insert(wanted.end(), {given.kernel, given.platform, given.time, given.power});
    std::erase(wanted, "");
    for (const std::string& name : wanted) {
        if (std::none_of(layouts.begin(), layouts.end(), [&](const Layout& one) { return one.sheet.find(name); })) {
            const Sheet& sheet = layouts.back().sheet;
            std::vector<std::string> names(sheet.columns.size());
            std::transform(sheet.columns.begin(), sheet.columns.end(), names.begin(),
                           [](const auto& one) { return one.name; });
            throw support::InputError(fmt::format("{}: there is no column {}; {}", sheet.table.source(),
                                                  support::in_quotes(name), support::suggest(name, names)));
        }
    }
}

/// Gives texts that differ only in letter case the spelling that came first.
void unify_letter_case(std::vector<Sheet>& sheets)
{
    std::map<std::string, std::string> spellings;
    for (Sheet& sheet : sheets) {
        for (support::CsvRow& row : sheet.rows) {
            for (std::size_t column = 0; column < row.cells.size(); ++column) {
                if (std::string& cell = row.cells[column]; !sheet.columns[column].is_numeric) {
                    cell = spellings.try_emplace(support::to_lower(cell), cell).first->second;
                }
            }
        }
    }
}

/// Turns the rows of one table into runs.
class RowReader {
public:
    RowReader(const Layout& layout, const std::vector<std::string>& keys) : m_layout(layout), m_sheet(layout.sheet)
    {
        for (const std::string& key : keys) {
            m_keys.push_back(m_sheet.find(key));
        }
        for (const std::size_t column : layout.unassigned) {
            if (m_sheet.columns[column].is_numeric && std::find(m_keys.begin(), m_keys.end(), column) == m_keys.end()) {
                m_counters.push_back(column);
            }
        }
        m_seconds = unit_in_name(name_at(layout.time));
        m_watts = unit_in_name(name_at(layout.power));
    }

    bool knows_unit() const { return m_seconds || !m_layout.time; }

    RowKey row_key(const support::CsvRow& row) const
    {
        for (const std::size_t column : {m_layout.kernel, m_layout.platform.value_or(m_layout.kernel)}) {
            if (row.cells[column].empty()) {
                m_sheet.table.refuse(row, column, "the cell is empty; fill it in, or remove the row");
            }
        }
        RowKey all{row.cells[m_layout.kernel]};
        for (const auto& key : m_keys) {
            all.push_back(key ? m_sheet.table.label(row, *key) : "");
        }
        return all;
    }

    /// Empties the keys that this table lacks.
    RowKey narrowed(RowKey row_key) const
    {
        for (std::size_t key = 0; key < m_keys.size(); ++key) {
            row_key[key + 1].resize(m_keys[key] ? row_key[key + 1].size() : 0);
        }
        return row_key;
    }

    Run run(const support::CsvRow& row) const
    {
        Run run{positive(row, m_layout.time, m_seconds), positive(row, m_layout.power, m_watts)};
        for (const std::size_t column : m_counters) {
            if (const auto value = m_sheet.table.number(row, column)) {
                run.counters.emplace_back(m_sheet.columns[column].name, *value);
            }
        }
        return run;
    }

    FileSummary file_summary() const
    {
        Columns columns{name_at(m_layout.kernel), name_at(m_layout.platform), name_at(m_layout.time),
                        name_at(m_layout.power), std::vector<std::string>()};
        std::vector<std::optional<std::size_t>> used{m_layout.kernel, m_layout.platform, m_layout.time, m_layout.power};
        used.insert(used.end(), m_counters.begin(), m_counters.end());
        for (std::size_t column = 0; column < m_sheet.columns.size(); ++column) {
            if (std::find(m_keys.begin(), m_keys.end(), column) != m_keys.end()) {
                columns.keys->push_back(name_at(column));
            } else if (std::find(used.begin(), used.end(), column) == used.end() &&
                       !m_sheet.columns[column].key.empty()) {
                columns.ignored.push_back(name_at(column));
            }
        }
        return {m_sheet.table.source(), "table", m_sheet.rows.size(), m_sheet.platform, columns, m_counters.size()};
    }

private:
    std::string name_at(std::optional<std::size_t> column) const { return column ? m_sheet.columns[*column].name : ""; }

    std::optional<double> positive(const support::CsvRow& row, std::optional<std::size_t> column,
                                   std::optional<double> unit) const
    {
        const std::optional<double> value = column ? m_sheet.table.number(row, *column) : std::nullopt;
        if (value && !(*value > 0 && std::isfinite(*value))) {
            m_sheet.table.refuse(row, *column,
                                 support::in_quotes(row.cells[*column]) +
                                     " is no measurement; write a positive number, or leave the cell empty");
        }
        return value ? std::optional(*value * unit.value_or(1)) : std::nullopt;
    }

    const Layout& m_layout;
    const Sheet& m_sheet;
    std::vector<std::optional<std::size_t>> m_keys;
    std::vector<std::size_t> m_counters;
    std::optional<double> m_seconds;
    std::optional<double> m_watts;
};

Case case_of(const RowKey& row_key, const std::vector<std::string>& keys)
{
    std::vector<std::string> parts;
    for (std::size_t key = 0; key < keys.size(); ++key) {
        if (!row_key[key + 1].empty()) {
            parts.push_back(words_key(keys[key]) + "=" + row_key[key + 1]);
        }
    }
    return {row_key.front(), support::join(parts, " ")};
}

/// Gives the cases of every platform the features of the rows that fit them.
void join_features(const Layout& layout, const std::vector<std::string>& keys,
                   const std::map<RowKey, std::set<std::string>>& platforms_of, Measurements& measurements)
{
    const RowReader reader(layout, keys);
    std::multimap<RowKey, Run> runs;
    for (const support::CsvRow& row : layout.sheet.rows) {
        runs.emplace(reader.row_key(row), reader.run(row));
    }
    bool has_joined = false;
    for (const auto& [row_key, platforms] : platforms_of) {
        for (auto [run, end] = runs.equal_range(reader.narrowed(row_key)); run != end; ++run) {
            for (const std::string& platform : platforms) {
                measurements.add(platform, case_of(row_key, keys), run->second);
                has_joined = true;
            }
        }
    }
    if (!has_joined) {
        throw support::InputError(
            fmt::format("{}: it has no times, and its rows fit those of no table that has; name "
                        "the column of times with --time-column, add their table, or give it as PLATFORM=FILE",
                        layout.sheet.table.source()));
    }
}

} // namespace

void add_sheets(std::vector<Sheet> sheets, const InputHints& hints, LoadedSources& loaded)
{
    unify_letter_case(sheets);
    std::vector<Layout> layouts;
    for (Sheet& sheet : sheets) {
        for (Layout& layout : layouts_of(std::move(sheet), hints)) {
            layouts.push_back(std::move(layout));
        }
    }
    if (layouts.empty()) {
        return;
    }
    require_given_columns(layouts, hints.given);
    const std::vector<std::string> keys = find_keys(layouts, hints);
    std::map<RowKey, std::set<std::string>> platforms_of;
    for (const Layout& layout : layouts) {
        const RowReader reader(layout, keys);
        loaded.files.push_back(reader.file_summary());
        for (std::size_t position = 0; layout.has_platforms() && position < layout.sheet.rows.size(); ++position) {
            const support::CsvRow& row = layout.sheet.rows[position];
            const RowKey row_key = reader.row_key(row);
            loaded.measurements.add(layout.platform_of(row), case_of(row_key, keys), reader.run(row));
            platforms_of[row_key].insert(layout.platform_of(row));
            if (!reader.knows_unit()) {
                loaded.unitless.insert(layout.platform_of(row));
            }
        }
    }
    for (const Layout& layout : layouts) {
        if (!layout.has_platforms()) {
            join_features(layout, keys, platforms_of, loaded.measurements);
        }
    }
}

} // namespace lamarck::tools::predict
