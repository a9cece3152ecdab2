// A plain CSV with a row for each task.

#include "support/error.hpp"
#include "support/formats/missing.hpp"
#include "support/formats/table.hpp"
#include "support/numbers.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"
#include "tools/anomalies/traces/formats.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace lamarck::tools::anomalies::traces {
using support::in_quotes;
using support::InputError;
namespace {

/// The text is held whole, since its numbers can only be read once all of them have shown the decimal mark.
constexpr std::size_t k_max_table_bytes = std::size_t{2} << 30U;

/// The usual names of each Role, the likeliest first.
const std::array<std::vector<std::string>, 7> k_usual_names{
    {{"task_type", "type", "kernel", "codelet", "function", "task_name", "name", "task", "event", "label", "value"},
     {"resource", "resource_id", "worker", "worker_id", "core", "core_id", "cpu", "cpu_id", "device", "gpu", "thread",
      "thread_id", "tid"},
     {"resource_kind", "resource_type", "worker_type", "device_type", "kind"},
     {"node", "host", "hostname", "rank", "mpi_rank"},
     {"start", "start_time", "begin", "begin_time", "started", "t_start", "ts", "timestamp"},
     {"end", "end_time", "stop", "stop_time", "finish", "finish_time", "finished", "t_end"},
     {"duration", "dur", "elapsed", "runtime", "time"}}};

/// The headings by which the header is recognised.
std::vector<std::string> possible_headings(const std::map<Role, std::string>& chosen)
{
    std::vector<std::string> headings;
    for (const std::vector<std::string>& names : k_usual_names) {
        headings.insert(headings.end(), names.begin(), names.end());
    }
    for (const auto& [role, name] : chosen) {
        headings.push_back(name);
    }
    return headings;
}

/// Which column holds what.
class TableLayout {
public:
    TableLayout(const support::CsvRow& header, const std::map<Role, std::string>& chosen, const std::string& source)
        : m_place(fmt::format("{}:{}", source, header.line)), m_headings(header.cells)
    {
        std::transform(m_headings.begin(), m_headings.end(), std::back_inserter(m_keys), support::heading_key);
        for (const auto& [role, name] : chosen) {
            if (!claim(role, name)) {
                throw InputError(fmt::format("{}: there is no column {}; {}", m_place, in_quotes(name),
                                             support::suggest(name, m_headings)));
            }
        }
        if (find("resourceid")) {
            // In StarVZ's tables, Type is that of the state.
            claim(Role::type, "value");
        }
        for (std::size_t role = 0; role < k_usual_names.size(); ++role) {
            for (const std::string& name : k_usual_names.at(role)) {
                claim(static_cast<Role>(role), name);
            }
        }
        if (!has(Role::duration) && !(has(Role::start) && has(Role::end))) {
            throw InputError(fmt::format("{}: this header has neither a duration nor a start and an end; name them "
                                         "like --column duration=NAME, from: {}",
                                         m_place, support::join(m_headings, ", ")));
        }
    }

    bool has(Role role) const { return m_columns.at(index(role)).has_value(); }
    std::size_t column(Role role) const { return m_columns.at(index(role)).value_or(0); }
    const std::string& heading(Role role) const { return m_headings[column(role)]; }

    /// Empty if there is no such column.
    std::string_view cell(const support::CsvRow& row, Role role) const
    {
        return has(role) ? std::string_view(row.cells[column(role)]) : "";
    }

    /// Empty if the heading names none.
    std::string unit(Role role) const
    {
        const auto unit = has(role) ? support::unit_ending(heading(role)) : std::nullopt;
        return unit && unit->dimension == "s" ? support::unit_symbol(unit->name) : "";
    }

    /// A column without a role.
    std::optional<std::size_t> find(std::string_view key) const
    {
        const auto found = std::find(m_keys.begin(), m_keys.end(), key);
        return found == m_keys.end() ? std::nullopt : std::optional<std::size_t>(found - m_keys.begin());
    }

private:
    static std::size_t index(Role role) { return static_cast<std::size_t>(role); }

    bool claim(Role role, const std::string& name)
    {
        const std::string key = support::heading_key(name);
        if (const auto found = has(role) ? std::nullopt : find(key)) {
            m_keys[*found].clear();
            if (find(key)) {
                throw InputError(fmt::format("{}: two columns are called {}; rename one", m_place, in_quotes(name)));
            }
            m_columns.at(index(role)) = found;
        }
        return has(role);
    }

    std::string m_place;
    std::vector<std::string> m_headings;
    std::vector<std::string> m_keys; ///< Emptied once the column has a role.
    std::array<std::optional<std::size_t>, k_usual_names.size()> m_columns;
};

class TaskRowReader {
public:
    TaskRowReader(support::Table& table, const TableLayout& layout, TraceBuilder& builder)
        : m_table(table), m_layout(layout), m_builder(builder), m_memory_node(layout.find("memorynode"))
    {
        const std::string unit = layout.unit(layout.has(Role::duration) ? Role::duration : Role::end);
        for (const Role role : {Role::start, Role::end, Role::duration}) {
            m_factors[role] = support::unit_factor(layout.unit(role), unit).value_or(1);
        }
        // StarPU's list of tasks, which alone has memory nodes, does not give its unit.
        builder.trace().unit = unit.empty() && m_memory_node ? "ms" : unit;
        builder.trace().has_times = layout.has(Role::start) || layout.has(Role::end);
        for (std::size_t column = 0; column < table.headings().size(); ++column) {
            if (const auto slot = builder.work_slot(table.headings()[column])) {
                m_work_columns.at(*slot) = column;
            }
        }
    }

    std::size_t unfinished() const { return m_unfinished; }

    void observe(const support::CsvRow& row)
    {
        for (const Role role : {Role::start, Role::end, Role::duration}) {
            if (m_layout.has(role)) {
                m_table.observe(row, m_layout.column(role));
            }
        }
        for (const auto& column : m_work_columns) {
            if (column) {
                m_table.observe(row, *column);
            }
        }
    }

    void take(const support::CsvRow& row)
    {
        const auto start = time_in(row, Role::start);
        const auto end = time_in(row, Role::end);
        const auto duration = time_in(row, Role::duration);
        if (!duration && !end) {
            // Without a start either, it was submitted and never ran.
            m_unfinished += start ? 1 : 0;
            return;
        }
        if (!start && !(duration && (end || !m_builder.trace().has_times))) {
            throw InputError("this task has no start; add it, or remove the row");
        }
        Task task{start.value_or(end ? *end - duration.value_or(0) : 0), 0, duration.value_or(0), work_in(row)};
        task.end = end.value_or(task.start + task.duration);
        const std::string_view type = m_layout.cell(row, Role::type);
        task.type = m_builder.type(type.empty() ? "task" : support::restore_formula(type));
        task.resource = resource_in(row);
        task.origin = static_cast<std::uint32_t>(row.line);
        duration ? m_builder.add(task) : m_builder.add_between(task);
    }

private:
    double number_in(std::string_view cell, std::string_view heading) const
    {
        const auto number = m_table.mark().parse(cell);
        if (!number) {
            throw InputError(fmt::format("{}: {}", heading, m_table.mark().explain(cell)));
        }
        return std::abs(*number) <= k_largest_number ? *number : read_number(cell, heading);
    }

    std::optional<double> time_in(const support::CsvRow& row, Role role) const
    {
        const std::string_view cell = m_layout.cell(row, role);
        if (support::means_missing(cell)) {
            return std::nullopt;
        }
        return m_factors.at(role) * number_in(cell, m_layout.heading(role));
    }

    Work work_in(const support::CsvRow& row) const
    {
        Work work{};
        for (std::size_t slot = 0; slot < work.size(); ++slot) {
            const std::string_view cell =
                m_work_columns[slot] ? std::string_view(row.cells[*m_work_columns[slot]]) : "";
            if (!support::means_missing(cell)) {
                const double size = m_builder.is_work_named() ? number_in(cell, m_builder.trace().work_columns[slot])
                                                              : m_table.mark().parse(cell).value_or(0);
                work[slot] = as_work(size);
            }
        }
        return work;
    }

    std::uint32_t resource_in(const support::CsvRow& row)
    {
        m_key.clear();
        for (const Role role : {Role::node, Role::resource, Role::kind}) {
            m_key.append(m_layout.cell(row, role)).append(1, '\0');
        }
        return m_resources.find_or(m_key, [&] { return m_builder.add_resource(resource_of(row)); });
    }

    Resource resource_of(const support::CsvRow& row) const
    {
        std::string kind(m_layout.cell(row, Role::kind));
        if (kind.empty() && m_memory_node) {
            // StarPU's list of tasks tells workers apart only by the memory that they use.
            kind = row.cells[*m_memory_node] == "0" ? "CPU" : "device";
        }
        const Role role = m_layout.has(Role::resource) ? Role::resource : Role::node;
        std::string name(m_layout.cell(row, role));
        if (support::parse_integer(name)) {
            std::string noun = support::heading_key(m_layout.heading(role));
            noun.resize(noun.size() - (noun.size() > 3 && noun.ends_with("id") ? 2 : 0));
            name.insert(0, kind.empty() ? noun + " " : kind);
        }
        const std::string_view node = role == Role::node ? "" : m_layout.cell(row, Role::node);
        kind = kind.empty() ? device_in(name) : kind;
        return {(node.empty() || node == "-1" ? "" : std::string(node) + "_") + (name.empty() ? "all" : name),
                kind.empty() ? "worker" : kind};
    }

    support::Table& m_table;
    const TableLayout& m_layout;
    TraceBuilder& m_builder;
    std::optional<std::size_t> m_memory_node;
    std::map<Role, double> m_factors; ///< To the unit of the trace.
    std::array<std::optional<std::size_t>, std::tuple_size_v<Work>> m_work_columns;
    ByName<std::uint32_t> m_resources;
    std::string m_key;
    std::size_t m_unfinished = 0;
};

std::string whole_table(support::LineStream& lines)
{
    std::string text;
    for (auto line = lines.next(); line && !(lines.is_unfinished() && lines.was_cut()); line = lines.next()) {
        text.append(*line).append(1, '\n');
        if (text.size() > k_max_table_bytes) {
            throw InputError(fmt::format("{}: a plain CSV may have at most {}; remove columns, or split it",
                                         lines.name(), support::format_bytes(k_max_table_bytes)));
        }
    }
    return text;
}

/// A repeated header, a comment, or a row that sums up the others.
bool is_non_task_row(const support::CsvRow& row, const support::CsvRow& header)
{
    const std::string& first = row.cells.front();
    const bool has_blanks = std::find(row.cells.begin(), row.cells.end(), "") != row.cells.end();
    return row.cells == header.cells || (row.cells.size() == 1 && first.starts_with('#')) ||
           (has_blanks && support::to_lower(first) == "total");
}

void warn_of_near_names(TraceBuilder& builder)
{
    std::map<std::string, const std::string*> seen;
    for (const std::string& name : builder.trace().types) {
        if (const auto [known, is_new] = seen.emplace(support::to_lower(name), &name); !is_new) {
            return builder.warn(fmt::format("{} and {} count as different types; if they are one, spell them alike",
                                            in_quotes(*known->second), in_quotes(name)));
        }
    }
}

/// An error in a last row without a line end only marks the trace as cut short.
void each_task_row(const support::Table& table, const support::LineStream& lines, TraceBuilder& builder,
                   const std::function<void(const support::CsvRow&)>& take)
{
    support::CsvReader rows = table.rows();
    for (support::CsvRow row; rows.next(row);) {
        const bool may_be_cut = row.line == lines.number() && lines.is_unfinished();
        if (may_be_cut && row.cells.size() < table.headings().size()) {
            return builder.cut_at(row.line);
        }
        if (is_non_task_row(row, table.header())) {
            continue;
        }
        const std::size_t width = row.cells.size();
        table.fit(row);
        try {
            if (width + 1 < table.headings().size() || (width == 1 && table.headings().size() == 2)) {
                throw InputError(fmt::format("{} under a header of {}; complete or remove the row",
                                             support::count_of(width, "cell"), table.headings().size()));
            }
            take(row);
        } catch (const InputError& error) {
            if (!may_be_cut) {
                throw InputError(fmt::format("{}:{}: {}", lines.name(), row.line, error.what()));
            }
            builder.cut_at(row.line);
        }
    }
}

} // namespace

void read_task_table(support::LineStream& lines, const std::map<Role, std::string>& columns, TraceBuilder& builder)
{
    const std::vector<std::string> headings = possible_headings(columns);
    // Looking at the start first spares reading all of a file that is no trace.
    const bool has_header =
        support::Table::find(support::share(std::string(lines.start())), headings, lines.name()).has_value();
    auto table = support::Table::find(support::share(has_header ? whole_table(lines) : ""), headings, lines.name());
    if (!table) {
        throw InputError(lines.name() + ": this is no Paje, pj_dump, StarVZ or Chrome trace, and no CSV with a header "
                                        "like type,resource,start,end; for other headings use --column duration=NAME");
    }
    const TableLayout layout(table->header(), columns, lines.name());
    TaskRowReader reader(*table, layout, builder);
    each_task_row(*table, lines, builder, [&](const support::CsvRow& row) { reader.observe(row); });
    each_task_row(*table, lines, builder, [&](const support::CsvRow& row) { reader.take(row); });
    if (lines.was_cut()) {
        builder.cut_at(lines.number());
    }
    builder.leave_out_unfinished(reader.unfinished());
    warn_of_near_names(builder);
    if (!layout.has(Role::type)) {
        builder.warn("no column names the tasks' types, so all count as one; name it with --column type=NAME");
    }
}

} // namespace lamarck::tools::anomalies::traces
