#include "tools/predict/input/keys.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace lamarck::tools::predict {
namespace {

constexpr double k_least_shared_values = 0.9;

/// The rows of all platforms, grouped by kernel and the keys taken so far.
class Grouping {
public:
    explicit Grouping(const std::vector<Layout>& layouts)
    {
        std::map<std::string, std::size_t> kernels;
        for (const Layout& layout : layouts) {
            for (std::size_t row = 0; layout.has_platforms() && row < layout.sheet.rows.size(); ++row) {
                const support::CsvRow& cells = layout.sheet.rows[row];
                m_rows.push_back({&layout, &cells, number_in(m_platforms, layout.platform_of(cells)),
                                  number_in(kernels, cells.cells[layout.kernel])});
            }
        }
    }

    void split_by(const std::string& name)
    {
        const std::vector<std::size_t> values = values_of(name);
        std::map<std::pair<std::size_t, std::size_t>, std::size_t> groups;
        for (std::size_t row = 0; row < m_rows.size(); ++row) {
            m_rows[row].group = number_in(groups, {m_rows[row].group, values[row]});
        }
    }

    /// Whether any two rows of a table are the same case, platform and repetition.
    bool has_duplicates() const
    {
        std::set<std::tuple<const Layout*, std::size_t, std::size_t, std::string_view>> seen;
        return std::any_of(m_rows.begin(), m_rows.end(), [&](const Row& row) {
            const auto& column = row.layout->repetition;
            const std::string_view repetition = column ? std::string_view(row.cells->cells[*column]) : "";
            return !seen.emplace(row.layout, row.group, row.platform, repetition).second;
        });
    }

    /// With only one platform the values cannot be compared, so `is_trusted` decides for a column that separates rows.
    bool is_key(const std::string& name, bool is_trusted) const
    {
        const std::vector<std::size_t> values = values_of(name);
        std::map<std::size_t, std::map<std::size_t, std::set<std::size_t>>> seen;
        for (std::size_t row = 0; row < m_rows.size(); ++row) {
            if (values[row] != 0) {
                seen[m_rows[row].group][m_rows[row].platform].insert(values[row]);
            }
        }
        bool parts = false;
        std::size_t shared = 0;
        std::size_t possible = 0;
        for (const auto& group : seen) {
            std::map<std::size_t, std::size_t> platforms_with;
            std::vector<std::size_t> counts{0};
            for (const auto& platform : group.second) {
                counts.push_back(platform.second.size());
                for (const std::size_t value : platform.second) {
                    shared += ++platforms_with[value] == 2 ? 1 : 0;
                }
            }
            std::sort(counts.rbegin(), counts.rend());
            parts = parts || counts[0] > 1;
            possible += counts[1];
        }
        const bool is_shared = static_cast<double>(shared) >= k_least_shared_values * static_cast<double>(possible);
        return parts && (m_platforms.size() < 2 ? is_trusted : possible > 0 && is_shared);
    }

private:
    struct Row {
        const Layout* layout;
        const support::CsvRow* cells;
        std::size_t platform;
        std::size_t group;
    };

    template <typename Key>
    static std::size_t number_in(std::map<Key, std::size_t>& numbers, const Key& key)
    {
        return numbers.try_emplace(key, numbers.size()).first->second;
    }

    /// For each row a number that stands for its value, 0 for none.
    std::vector<std::size_t> values_of(const std::string& name) const
    {
        std::map<std::string, std::size_t> numbers{{"", 0}};
        std::vector<std::size_t> values;
        values.reserve(m_rows.size());
        const Layout* layout = nullptr;
        std::optional<std::size_t> column;
        for (const Row& row : m_rows) {
            column = std::exchange(layout, row.layout) == row.layout ? column : row.layout->sheet.find(name);
            values.push_back(column ? number_in(numbers, row.layout->sheet.table.label(*row.cells, *column)) : 0);
        }
        return values;
    }

    std::vector<Row> m_rows;
    std::map<std::string, std::size_t> m_platforms;
};

/// The unassigned columns of the tables that have platforms, each name once, and those of text first.
std::vector<Sheet::Column> possible_keys(const std::vector<Layout>& layouts)
{
    std::vector<Sheet::Column> columns;
    std::set<std::string> seen;
    for (const Layout& layout : layouts) {
        for (const std::size_t column : layout.unassigned) {
            if (layout.has_platforms() && seen.insert(layout.sheet.columns[column].key).second) {
                columns.push_back(layout.sheet.columns[column]);
            }
        }
    }
    std::stable_partition(columns.begin(), columns.end(), [](const Sheet::Column& one) { return !one.is_numeric; });
    return columns;
}

} // namespace

std::vector<std::string> find_keys(const std::vector<Layout>& layouts, const InputHints& hints)
{
    if (hints.given.keys) {
        return *hints.given.keys;
    }
    std::vector<std::string> keys;
    Grouping grouping(layouts);
    const std::vector<Sheet::Column> columns = possible_keys(layouts);
    for (const Sheet::Column& column : columns) {
        const auto joins = [&](const Layout& layout) {
            return !layout.has_platforms() && layout.sheet.find(column.key);
        };
        if (std::any_of(layouts.begin(), layouts.end(), joins) ||
            (hints.saved.keys && is_named_in(*hints.saved.keys, column.key))) {
            keys.push_back(column.name);
            grouping.split_by(column.name);
        }
    }
    bool has_duplicates = grouping.has_duplicates();
    for (const Sheet::Column& column : columns) {
        if ((has_duplicates || !column.is_numeric) && !is_named_in(keys, column.key) &&
            !is_named_in(hints.counters, column.key) && grouping.is_key(column.name, !column.is_numeric)) {
            keys.push_back(column.name);
            grouping.split_by(column.name);
            has_duplicates = grouping.has_duplicates();
        }
    }
    return keys;
}

} // namespace lamarck::tools::predict
