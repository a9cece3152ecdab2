#include "support/error.hpp"
#include "support/formats/csv.hpp"
#include "support/formats/missing.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"
#include "tools/anomalies/traces/formats.hpp"
#include "tools/anomalies/traces/states.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::tools::anomalies::traces {
using support::InputError;
namespace {

using Cells = std::vector<std::string_view>;

enum StateCell : std::uint8_t {
    c_nature,
    c_container,
    c_type,
    c_start,
    c_end,
    c_duration,
    c_depth,
    c_value,
    c_details
};

/// StarPU's details of a job, which `pj_dump -u` appends without names. Later versions have more of them.
constexpr std::size_t k_oldest_details = 5;

/// Spreadsheets change the delimiter, add quotes, and pad the short rows.
void split_state_row(std::string_view line, Cells& cells)
{
    cells.clear();
    const std::size_t first = line.find_first_of(",;\t");
    const char delimiter = first == std::string_view::npos ? ',' : line[first];
    for (std::size_t at = 0; at <= line.size() && cells.size() < support::k_max_csv_columns;) {
        const std::size_t end = std::min(line.find(delimiter, at), line.size());
        std::string_view cell = line.substr(at, end - at);
        cell.remove_prefix(std::min(cell.find_first_not_of(" \""), cell.size()));
        cells.push_back(cell.substr(0, cell.find_last_not_of(" \"") + 1));
        at = end + 1;
    }
    while (!cells.empty() && cells.back().empty()) {
        cells.pop_back();
    }
}

/// pj_dump and StarVZ do not quote a name. It goes on while a bracket or quote is open, and until a number follows,
/// as StarPU's first detail is.
void join_name(std::string_view line, Cells& cells)
{
    constexpr int k_most_commas = 100;
    for (int commas = 0; commas < k_most_commas && cells.size() > c_details; ++commas) {
        const std::string_view name = cells[c_value];
        const std::string_view next = cells[c_details];
        const auto count = [&](std::string_view signs) {
            return std::count_if(name.begin(), name.end(),
                                 [&](char c) { return signs.find(c) != std::string_view::npos; });
        };
        const std::size_t start = name.data() - line.data();
        const std::string_view gap(name.data() + name.size(), next.data());
        const bool is_quoted = start > 0 && line[start - 1] == '"';
        const bool is_open =
            count("(<[{") > count(")>]}") || !(support::means_missing(next) || support::parse_real(next));
        if (!support::contains(gap, ",") || (is_quoted ? gap.starts_with('"') : !is_open)) {
            return;
        }
        cells[c_value] = {name.data(), next.data() + next.size()};
        cells.erase(cells.begin() + c_details);
    }
}

bool is_starvz_header(const Cells& cells)
{
    return cells.size() >= c_details && support::column_key(cells[c_nature]) == "nature" &&
           support::column_key(cells[c_start]) == "start" && support::column_key(cells[c_value]) == "value";
}

class StateRowReader {
public:
    StateRowReader(const support::LineStream& lines, TraceBuilder& builder)
        : m_lines(lines), m_builder(builder), m_filter(builder)
    {
    }

    void take(std::string_view line)
    {
        split_state_row(line, m_cells);
        if (m_cells.empty() || m_cells[c_nature].starts_with('#')) {
            return;
        }
        const std::string_view nature = m_cells[c_nature];
        if (nature == "State") {
            // `pj_dump --header` starts with a row of headings, whose details are those of just any state.
            if (m_cells.size() <= c_start || m_cells[c_start] != "Start") {
                join_name(line, m_cells);
                take_state();
            }
        } else if (is_starvz_header(m_cells)) {
            m_details.assign(m_cells.begin() + c_details, m_cells.end());
            m_header_width = m_cells.size();
        } else if (nature != "Container" && nature != "Variable" && nature != "Event" && nature != "Link" &&
                   (m_header_width > 0 || m_builder.trace().format == Format::pj_dump)) {
            throw InputError(
                fmt::format("a row starts with State, Container, Variable, Event or Link, and not with {}; "
                            "correct or remove the line",
                            support::in_quotes(nature)));
        }
    }

private:
    void take_state()
    {
        const bool has_details = m_cells.size() > c_details;
        // The last details may be empty, and so missing.
        const std::size_t least = !has_details              ? std::size_t{c_details}
                                  : m_lines.is_unfinished() ? m_header_width
                                                            : std::min(m_header_width, c_details + k_oldest_details);
        if (m_cells.size() < least) {
            throw InputError(fmt::format("a {} has at least {} fields, and this one has {}; correct or remove the line",
                                         has_details ? "task" : "state", least, m_cells.size()));
        }
        Task task{read_number(m_cells[c_start], "start"), read_number(m_cells[c_end], "end"),
                  read_number(m_cells[c_duration], "duration")};
        const bool is_worker = m_cells[c_type] == k_worker_state;
        const bool is_job = is_worker && m_cells.size() >= c_details + k_oldest_details;
        task.resource = m_resources.find_or(
            m_cells[c_container], [&] { return m_builder.add_resource({std::string(m_cells[c_container])}); });
        m_builder.trace().resources[task.resource].is_worker |= is_worker;
        if (!is_job && (m_header_width >= c_details + k_oldest_details || is_runtime_state(m_cells[c_value]))) {
            return;
        }
        if (m_lines.is_unfinished() && !has_details && !m_builder.knows_type(m_cells[c_value])) {
            throw InputError("the name may be incomplete");
        }
        task.type = m_builder.type(m_cells[c_value]);
        task.origin = static_cast<std::uint32_t>(m_lines.number());
        if (m_filter.admits(task, is_job ? StateRank::job : is_worker ? StateRank::worker_state : StateRank::state)) {
            task.work = work_of(is_job);
            m_builder.add(task);
        }
    }

    Work work_of(bool is_job)
    {
        if (!m_has_named_details && (is_job || !m_details.empty())) {
            name_details();
        }
        Work work{};
        for (std::size_t slot = 0; slot < work.size(); ++slot) {
            const std::size_t cell = m_work_cells[slot];
            work[slot] = cell > 0 && cell < m_cells.size() ? m_builder.read_work(m_cells[cell]) : 0;
        }
        return work;
    }

    /// StarPU's versions have none, one or two fields between JobId and GFlop, and only GFlop has decimals.
    /// StarVZ writes one header for all of them, without the Priority of StarPU 1.4.8.
    void name_details()
    {
        m_has_named_details = true;
        std::size_t decimals = k_oldest_details;
        while (c_details + decimals < m_cells.size() && !support::contains(m_cells[c_details + decimals], ".")) {
            ++decimals;
        }
        const bool has_decimals = c_details + decimals < m_cells.size();
        if (m_details.empty()) {
            m_details.resize(decimals + 1);
            m_details.front() = "Size";
            m_details.back() = has_decimals ? "GFlop" : "";
        } else if (has_decimals && decimals <= m_details.size() && m_details[decimals - 1] == "GFlop") {
            m_details.insert(m_details.begin() + static_cast<std::ptrdiff_t>(decimals - 1), "Priority");
        }
        for (std::size_t index = 0; index < m_details.size(); ++index) {
            if (const auto slot = m_builder.work_slot(m_details[index])) {
                m_work_cells.at(*slot) = c_details + index;
            }
        }
    }

    const support::LineStream& m_lines;
    TraceBuilder& m_builder;
    TaskFilter m_filter;
    ByName<std::uint32_t> m_resources;
    Cells m_cells;
    std::size_t m_header_width = 0;
    std::vector<std::string> m_details; ///< The names of the cells from c_details on.
    bool m_has_named_details = false;
    std::array<std::size_t, std::tuple_size_v<Work>> m_work_cells{};
};

} // namespace

std::optional<Format> state_format_of(std::string_view line)
{
    Cells cells;
    split_state_row(line, cells);
    if (is_starvz_header(cells)) {
        return Format::starvz;
    }
    const bool is_row = (cells.size() == c_value && cells[c_nature] == "Container") ||
                        (cells.size() >= c_details && cells[c_nature] == "State");
    return is_row && support::parse_real(cells[c_start]) && support::parse_real(cells[c_end])
               ? std::optional(Format::pj_dump)
               : std::nullopt;
}

void read_state_rows(support::LineStream& lines, TraceBuilder& builder)
{
    StateRowReader reader(lines, builder);
    builder.each_line(lines, [&](std::string_view line) { reader.take(line); });
}

} // namespace lamarck::tools::anomalies::traces
