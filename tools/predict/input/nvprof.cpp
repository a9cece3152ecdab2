#include "tools/predict/input/nvprof.hpp"

#include "models/summary.hpp"
#include "support/error.hpp"
#include "support/formats/csv.hpp"
#include "support/numbers.hpp"
#include "support/quantity.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

namespace lamarck::tools::predict {
namespace {

constexpr std::string_view k_gpu_activities = "GPU activities";

/// `void scale<float>(float*, int) [117]` is `scale<float>(float*, int)`.
std::string kernel_signature(std::string_view name)
{
    name = support::trim(name);
    name.remove_prefix(name.starts_with("void ") ? 5 : 0);
    if (const std::size_t id = name.rfind(" ["); name.ends_with(']') && id != std::string_view::npos) {
        name = name.substr(0, id);
    }
    return support::join(support::split_words(name), " ");
}

std::string without_parameters(std::string_view name)
{
    int depth = 0;
    for (std::size_t end = name.size(); name.ends_with(')') && end-- > 1;) {
        depth += name[end] == ')' ? 1 : name[end] == '(' ? -1 : 0;
        if (depth == 0) {
            return std::string(name.substr(0, end));
        }
    }
    return std::string(name);
}

/// `70.26%`, `84.965GB/s`, `1.5us` or `Low (1)`.
std::optional<double> nvprof_value(std::string_view text)
{
    if (const std::size_t open = text.find('('); open != std::string_view::npos && text.ends_with(')')) {
        return support::parse_real(text.substr(open + 1, text.size() - open - 2));
    }
    const std::size_t end = text.find_last_of("0123456789") + 1;
    const auto number = support::parse_real(support::replace_all(text.substr(0, end), ",", "."));
    // nvprof's KB has 1024 bytes.
    const std::string_view name = text.substr(end);
    const auto unit = support::find_unit(name.find('B') == 1 ? support::replace_all(name, "B", "iB") : name);
    return number && (unit || name.empty() || name == "%") ? std::optional(*number * (unit ? unit->factor : 1))
                                                           : std::nullopt;
}

class NvprofReader {
public:
    explicit NvprofReader(std::string source) : m_source(std::move(source)) {}

    void read(std::string_view line)
    {
        ++m_number;
        m_line = support::trim(line);
        if (m_line.starts_with("==")) {
            m_table = Table::none;
            // The table of an NVTX range has some of the launches once more.
            m_is_skipped = support::contains(m_line, "API calls") || support::contains(m_line, "Range ");
        } else if (m_line.empty()) {
            m_table = Table::none;
        } else if (!read_heading()) {
            read_row();
        }
    }

    const LaunchFigures& figures() const { return m_figures; }

private:
    enum class Table { none, times, events, metrics, csv };

    [[noreturn]] void refuse(std::string_view fault) const
    {
        throw support::InputError(fmt::format("{}:{}: {}", m_source, m_number, fault));
    }

    void require(bool is_valid) const
    {
        if (!is_valid) {
            refuse(support::in_quotes(m_line) + " is not a row as nvprof writes it; remove the line, or measure again "
                                                "with `nvprof --log-file FILE`");
        }
    }

    std::vector<std::string> cells() const
    {
        support::CsvRow row;
        require(std::count(m_line.begin(), m_line.end(), '"') % 2 == 0);
        support::CsvReader(m_line, ',', m_source).next(row);
        return row.cells;
    }

    bool read_heading()
    {
        const auto has = [&](std::string_view part) { return support::contains(m_line, part); };
        if (has("\"Time(%)\",") || has("\"Kernel\",") || has("\"Duration\",")) {
            m_table = Table::csv;
            m_header = cells();
            m_units.assign(m_header.size(), "");
            m_heading_line = m_number;
            m_is_skipped = m_is_skipped || (has("\"Duration\"") && !has("\"Grid X\""));
        } else if (has("Time(%)")) {
            m_table = Table::times;
            m_is_on_host = false;
        } else if (m_line.starts_with("Invocations")) {
            m_table = has("Event Name") ? Table::events : Table::metrics;
            m_kernel.clear();
        } else if ((m_line.starts_with("Start") && has("Grid Size")) ||
                   (m_line.starts_with("Device") && has("Context") && has("Kernel"))) {
            refuse("this trace is laid out for people; write it with `nvprof --csv`");
        } else {
            return false;
        }
        return true;
    }

    void read_row()
    {
        if (m_table == Table::none || m_line.starts_with("No ") || m_line.starts_with("Device \"")) {
            return;
        }
        if (m_table == Table::csv) {
            read_cells(cells());
        } else if (m_table == Table::times) {
            read_time();
        } else if (m_line.starts_with("Kernel:")) {
            m_kernel = m_line.substr(7);
        } else {
            read_counter();
        }
    }

    /// `[GPU activities:] share total calls mean least most name`.
    void read_time()
    {
        std::string_view row = m_line;
        if (!support::is_digit(row.front())) {
            require(support::contains(row, ":"));
            m_is_on_host = !row.starts_with(k_gpu_activities);
            row.remove_prefix(row.find(':') + 1);
        }
        const std::vector<std::string> words = support::split_words(row);
        require(words.size() > 6);
        if (!m_is_on_host && !m_is_skipped) {
            add(support::join({words.begin() + 6, words.end()}, " "), "", words[3]);
        }
    }

    /// `launches name [description] least most mean [total]`.
    void read_counter()
    {
        const std::vector<std::string> words = support::split_words(m_line);
        require(words.size() >= 5 && !m_kernel.empty() && support::parse_integer(words[0]));
        add(m_kernel, words[1], m_table == Table::events ? words[4] : words.back());
    }

    void read_cells(std::vector<std::string> row)
    {
        const auto column = [&](std::string_view name) {
            return static_cast<std::size_t>(std::find(m_header.begin(), m_header.end(), name) - m_header.begin());
        };
        const std::size_t none = m_header.size();
        const std::size_t name = std::min(column("Kernel"), column("Name"));
        if (m_number == m_heading_line + 1 && (name >= row.size() || row[name].empty())) {
            row.resize(none);
            m_units = std::move(row);
            return;
        }
        require(row.size() >= none && name != none);
        const auto with_unit = [&](std::size_t at) { return row[at].empty() ? "" : row[at] + m_units[at]; };
        if (m_is_skipped || (column("Type") != none && row[column("Type")] != k_gpu_activities)) {
            return;
        }
        if (const std::size_t mean = column("Avg"); mean != none) {
            const std::size_t counter = std::min(column("Metric Name"), column("Event Name"));
            add(row[name], counter == none ? "" : row[counter], with_unit(mean));
            return;
        }
        static const std::set<std::string> k_labels{"Start",  "Device",     "Context",    "Stream",        "Name",
                                                    "Kernel", "SrcMemType", "DstMemType", "Correlation_ID"};
        for (std::size_t at = 0; at < none; ++at) {
            if (!k_labels.contains(m_header[at]) && !m_header[at].empty()) {
                add(row[name], m_header[at] == "Duration" ? "" : m_header[at], with_unit(at));
            }
        }
    }

    void add(std::string_view kernel, const std::string& counter, const std::string& text)
    {
        if (kernel.starts_with('[') || text.empty() || text.starts_with('<') || text.starts_with("N/A")) {
            return;
        }
        const std::optional<double> value = nvprof_value(text);
        require(value.has_value());
        m_figures.add(kernel, counter, *value);
    }

    std::string m_source;
    std::string_view m_line;
    std::size_t m_number = 0;
    Table m_table = Table::none;
    bool m_is_skipped = false; ///< The current table is not about kernel launches.
    bool m_is_on_host = false; ///< The current row and those that continue it are API calls.
    std::string m_kernel;
    std::vector<std::string> m_header;
    std::vector<std::string> m_units;
    std::size_t m_heading_line = 0;
    LaunchFigures m_figures;
};

} // namespace

void LaunchFigures::add(std::string_view kernel, const std::string& counter, double value)
{
    m_values[{kernel_signature(kernel), counter}].push_back(value);
}

std::map<std::string, Run> LaunchFigures::runs() const
{
    std::map<std::string, std::set<std::string>> overloads;
    for (const auto& entry : m_values) {
        overloads[without_parameters(entry.first.first)].insert(entry.first.first);
    }
    std::map<std::string, Run> all;
    for (const auto& [key, values] : m_values) {
        const std::string name = without_parameters(key.first);
        Run& run = all[overloads[name].size() > 1 ? key.first : name];
        if (key.second.empty()) {
            run.time = models::mean(values);
        } else {
            run.counters.emplace_back(key.second, models::mean(values));
        }
    }
    return all;
}

bool looks_like_nvprof(std::string_view text)
{
    const auto has = [&](std::string_view part) { return support::contains(text, part); };
    return has("== Profiling result:") || has("== NVPROF ") || (has("Time(%)") && has("Calls")) ||
           (has("Invocations") && (has("Metric Name") || has("Event Name")));
}

std::map<std::string, Run> read_nvprof(std::string_view text, const std::string& source)
{
    NvprofReader reader(source);
    for (const std::string_view line : support::split_lines(text)) {
        reader.read(line);
    }
    return reader.figures().runs();
}

} // namespace lamarck::tools::predict
