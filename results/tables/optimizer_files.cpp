// What Optuna, ytopt and SPL Conqueror save.

#include "results/tables/tool_layouts.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/pattern.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

namespace lamarck::results {
namespace {

/// Both ytopt's examples and SPL Conqueror write this for a failed measurement.
constexpr double k_failure_mark = -1;

std::vector<std::string> split_at(std::string_view text, std::string_view separator)
{
    const std::string lines = support::replace_all(text, separator, "\n");
    std::vector<std::string> parts;
    for (const std::string_view line : support::split_lines(lines)) {
        if (!support::trim(line).empty()) {
            parts.emplace_back(support::trim(line));
        }
    }
    return parts;
}

/// Reads one `<row>`. A row lists only the switches that are on.
class MeasurementReader {
public:
    MeasurementReader(TableBuilder& builder, std::string_view root) : m_builder(builder)
    {
        const auto attribute = [&](const std::string& name) {
            const auto found = support::Pattern(name + R"(\s*=\s*["'](.))").find_all(root);
            return std::string(found.empty() ? "," : found.front());
        };
        m_separator = attribute("separator");
        m_decimal_mark = attribute("decimalDelimiter");
    }

    void learn_switches(std::string_view row)
    {
        for (const auto& [name, content] : fields_of(row)) {
            for (const std::string& option : is_switches(name) ? split_at(content, ",") : std::vector<std::string>()) {
                if (option != "root" && !m_builder.has(option, Role::parameter)) {
                    m_builder.column(m_switches.emplace_back(option), Role::parameter);
                }
            }
        }
    }

    void read(std::string_view row, std::size_t line)
    {
        m_builder.begin_row(line);
        m_line = line;
        // An attribute of the row says that its figures are lists of repetitions.
        const bool has_lists = support::contains(support::to_lower(row.substr(0, row.find('>'))), "true");
        bool has_figure = false;
        for (const auto& [name, content] : fields_of(row)) {
            if (is_switches(name)) {
                const std::vector<std::string> listed = split_at(content, ",");
                const std::set<std::string> chosen(listed.begin(), listed.end());
                for (const std::string& option : m_switches) {
                    m_builder.set_untyped_parameter(option, chosen.contains(option) ? "true" : "false");
                }
            } else if (name == "Variable Features" || name == "NumericOptions") {
                for (const std::string& pair : split_at(content, ",")) {
                    const std::size_t gap = std::min(pair.find_first_of("; "), pair.size() - 1);
                    m_builder.set_untyped_parameter(pair.substr(0, gap),
                                                    support::trim(std::string_view(pair).substr(gap + 1)));
                }
            } else if (!name.ends_with("Options") && !name.starts_with("Startup") && name != "ProgramName") {
                const auto figure = mean_of(content, has_lists);
                m_builder.set_metric(name, figure);
                has_figure = has_figure || figure;
            }
        }
        m_builder.end_row(has_figure ? problems::Status::ok : problems::Status::run_failed);
    }

private:
    static bool is_switches(const std::string& name) { return name == "Configuration" || name == "BinaryOptions"; }

    static std::vector<std::pair<std::string, std::string_view>> fields_of(std::string_view row)
    {
        static const support::Pattern k_field(R"(<data\s++\w++\s*+=\s*+["']([^"'<>]*+)["']\s*+>[^<]*+)");
        std::vector<std::pair<std::string, std::string_view>> fields;
        for (const support::Pattern::Match& match : k_field.matches(row)) {
            fields.emplace_back(match.group, match.whole.substr(match.whole.find('>') + 1));
        }
        return fields;
    }

    std::optional<double> mean_of(std::string_view content, bool is_list) const
    {
        // Files whose figures have points list their repetitions without saying so.
        is_list = is_list || (support::contains(content, ".") && m_separator != ".");
        double sum = 0;
        double count = 0;
        for (const std::string& text : split_at(content, is_list ? m_separator : "\n")) {
            const auto figure = support::parse_real(support::replace_all(text, m_decimal_mark, "."));
            if (!figure) {
                throw support::InputError(fmt::format("{}:{}: {} is not a number; correct it, or remove the row",
                                                      m_builder.source(), m_line, support::in_quotes(text)));
            }
            sum += *figure == k_failure_mark ? 0 : *figure;
            count += *figure == k_failure_mark ? 0 : 1;
        }
        return count > 0 ? std::optional(sum / count) : std::nullopt;
    }

    TableBuilder& m_builder;
    std::string m_separator;
    std::string m_decimal_mark;
    std::vector<std::string> m_switches;
    std::size_t m_line = 0;
};

} // namespace

std::string with_point(const support::Table& table, const support::CsvRow& row, std::size_t column)
{
    const bool has_comma = support::contains(row.cells[column], ",") && !table.mark().has_only_points();
    return has_comma ? table.label(row, column) : row.cells[column];
}

std::optional<StatedTable> read_optuna(support::Table table)
{
    constexpr std::string_view k_parameter = "params_";
    constexpr std::string_view k_attribute = "user_attrs_";
    std::vector<std::string> keys(table.headings().size());
    std::transform(table.headings().begin(), table.headings().end(), keys.begin(), support::column_key);
    const auto is_value = [](const std::string& key) {
        return key == "value" || key.starts_with("value_") || key.starts_with("values_");
    };
    if (std::none_of(keys.begin(), keys.end(), is_value) ||
        std::none_of(keys.begin(), keys.end(), [&](const std::string& key) { return key.starts_with(k_parameter); })) {
        return std::nullopt;
    }
    table.observe_all();
    TableBuilder builder("optuna", table.source());
    std::copy_if(keys.begin(), keys.end(), std::back_inserter(builder.layout().objectives), is_value);
    const auto state_column = table.find_column("state");
    table.each_row([&](const support::CsvRow& row) {
        const std::string state = state_column ? support::to_lower(row.cells[*state_column]) : "complete";
        if (!state.ends_with("complete") && !state.ends_with("fail")) {
            // The value of a pruned trial is that of a part of its run.
            return builder.leave_out("that Optuna pruned or had not finished");
        }
        builder.begin_row(row.line);
        for (std::size_t column = 0; column < keys.size(); ++column) {
            const std::string& heading = table.headings()[column];
            if (keys[column].starts_with(k_parameter)) {
                builder.set_untyped_parameter(heading.substr(k_parameter.size()), with_point(table, row, column));
            } else if (is_value(keys[column])) {
                builder.set_metric(keys[column], table.number(row, column));
            } else if (keys[column].starts_with(k_attribute) && table.has_numbers(column) && table.is_numeric(column)) {
                builder.set_metric(heading.substr(k_attribute.size()), table.number(row, column));
            }
        }
        builder.end_row(state.ends_with("fail") ? problems::Status::run_failed : problems::Status::ok);
    });
    return builder.finish();
}

std::optional<StatedTable> read_ytopt(support::Table table)
{
    const auto objective = table.find_column("objective");
    if (!objective || table.find_column("elapsed_sec") != *objective + 1) {
        return std::nullopt;
    }
    table.observe_all();
    bool is_signed = false;
    table.each_row([&](const support::CsvRow& row) {
        const double value = table.number(row, *objective).value_or(0);
        is_signed = is_signed || (value < 0 && value != k_failure_mark);
    });
    TableBuilder builder("ytopt", table.source());
    builder.layout().objectives = {"objective"};
    builder.column("objective", Role::metric).heading.direction = problems::Direction::minimize;
    table.each_row([&](const support::CsvRow& row) {
        builder.begin_row(row.line);
        for (std::size_t column = 0; column < *objective; ++column) {
            if (const std::string& heading = table.headings()[column]; !heading.empty()) {
                builder.set_untyped_parameter(heading, with_point(table, row, column));
            }
        }
        const auto value = table.number(row, *objective);
        const bool has_worked = value && std::isfinite(*value) && (is_signed || *value != k_failure_mark);
        builder.set_metric("objective", has_worked ? value : std::nullopt);
        builder.end_row(has_worked ? problems::Status::ok : problems::Status::run_failed);
    });
    return builder.finish();
}

StatedTable read_spl_conqueror(std::string_view text, const std::string& source)
{
    constexpr std::string_view k_row = "<row";
    if (!support::contains(text, "</results>")) {
        throw support::InputError(source + ": is XML, but does not end with the </results> of SPL Conqueror's "
                                           "measurements; copy it again, or convert it to CSV");
    }
    const auto each_row = [&](const auto& take) {
        std::size_t line = 1;
        for (std::size_t counted = 0, start = text.find(k_row), end = 0; start != std::string_view::npos; start = end) {
            end = text.find(k_row, start + 1);
            line += std::count(text.begin() + std::exchange(counted, start), text.begin() + start, '\n');
            take(text.substr(start, end - start), line);
        }
    };
    TableBuilder builder("spl conqueror", source);
    MeasurementReader reader(builder, text.substr(0, text.find(k_row)));
    each_row([&](std::string_view row, std::size_t /*line*/) { reader.learn_switches(row); });
    each_row([&](std::string_view row, std::size_t line) { reader.read(row, line); });
    for (const TableColumn& column : builder.layout().columns) {
        if (column.role == Role::metric) {
            builder.layout().objectives.push_back(column.heading.label);
        }
    }
    return builder.finish();
}

} // namespace lamarck::results
