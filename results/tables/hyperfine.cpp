// Version 1 has the statistics of the wall time. Version 2 has statistics for each of several metrics.

#include "results/tables/tool_layouts.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>

namespace lamarck::results {
namespace {

constexpr std::string_view k_hyperfine_parameter = "parameter_";
constexpr std::array<const char*, 7> k_hyperfine_times{"mean", "stddev", "median", "user", "system", "min", "max"};

/// With --ignore-failure a command that failed is timed like any other. A signal leaves no exit code.
bool has_failed_run(const support::JsonField& entry)
{
    const auto codes = entry.list_of("exit_codes");
    const auto runs = entry.list_of("measurements");
    return std::any_of(codes.begin(), codes.end(), [](const auto& code) { return number_in(code.json()) != 0.0; }) ||
           std::any_of(runs.begin(), runs.end(), [](const support::JsonField& run) {
               const support::Json* code = run.json().find("exit_code");
               return code != nullptr && number_in(*code) != 0.0;
           });
}

/// The command is a parameter only if the scanned ones do not tell the rows apart.
StatedTable finish_hyperfine(TableBuilder& builder, const std::string& objective)
{
    builder.layout().objectives = {objective};
    builder.column(objective, Role::metric).heading.direction = problems::Direction::minimize;
    const TableColumn* first = builder.layout().columns.data();
    const std::ptrdiff_t command =
        builder.has("command", Role::parameter) ? &builder.column("command", Role::parameter) - first : 0;
    StatedTable stated = builder.finish();
    std::vector<TableColumn>& columns = stated.layout.columns;
    columns[command].role = Role::ignored;
    std::map<std::vector<std::string>, std::string> commands;
    bool is_needed =
        std::none_of(columns.begin(), columns.end(), [](const auto& one) { return one.role == Role::parameter; });
    stated.table.each_row([&](const support::CsvRow& row) {
        std::vector<std::string> values;
        values.reserve(columns.size());
        for (std::size_t column = 0; column < columns.size(); ++column) {
            values.push_back(columns[column].role == Role::parameter ? row.cells[column] : "");
        }
        is_needed = is_needed || commands.try_emplace(values, row.cells[command]).first->second != row.cells[command];
    });
    columns[command].role = is_needed ? Role::parameter : Role::ignored;
    return stated;
}

} // namespace

StatedTable read_hyperfine(const support::JsonParts& parts, const std::string& source)
{
    TableBuilder builder("hyperfine", source);
    for (const support::JsonPiece& piece : parts.entries) {
        const support::Json json = piece.parse(source);
        const support::JsonField entry(json);
        builder.begin_row(piece.line);
        for (const support::JsonField& parameter : entry.members_of("parameters")) {
            const bool is_bare = parameter.json().as<std::string>() != nullptr;
            builder.set_untyped_parameter(parameter.key(), (is_bare ? parameter : parameter.at("value")).text());
        }
        builder.set_untyped_parameter("command", entry.text_or("name", entry.at("command").text()));
        for (const char* name : k_hyperfine_times) {
            const auto figure = entry.find(name);
            builder.set_metric(name, figure ? std::optional(figure->number()) : std::nullopt, "s");
        }
        for (const support::JsonField& metric : entry.members_of("summary")) {
            builder.set_metric(metric.key(), metric.at("mean").number(), metric.text_or("unit", ""));
        }
        builder.end_row(has_failed_run(entry) ? problems::Status::run_failed : problems::Status::ok);
    }
    return finish_hyperfine(builder, support::JsonField(parts.head).text_or("primary_metric", "mean"));
}

std::optional<StatedTable> read_hyperfine(support::Table table)
{
    std::vector<std::string> keys(table.headings().size());
    std::transform(table.headings().begin(), table.headings().end(), keys.begin(), support::column_key);
    const auto command = table.find_column("command");
    const std::size_t first = command.value_or(keys.size()) + 1;
    const bool is_first_version = command && std::all_of(k_hyperfine_times.begin(), k_hyperfine_times.end(),
                                                         [&](const char* name) { return table.find_column(name); });
    const auto metric_at = [&](std::size_t column) {
        const bool starts = column + 2 < keys.size() && keys[column].ends_with("_unit");
        const std::string name = starts ? keys[column].substr(0, keys[column].size() - 5) : "";
        return starts && keys[column + 1] == name + "_mean" && keys[column + 2] == name + "_stddev" ? name : "";
    };
    if (!is_first_version && metric_at(first).empty()) {
        return std::nullopt;
    }
    table.observe_all();
    TableBuilder builder("hyperfine", table.source());
    table.each_row([&](const support::CsvRow& row) {
        builder.begin_row(row.line);
        for (std::size_t column = 0; column < keys.size(); ++column) {
            if (keys[column].starts_with(k_hyperfine_parameter)) {
                builder.set_untyped_parameter(table.headings()[column].substr(k_hyperfine_parameter.size()),
                                              with_point(table, row, column));
            } else if (support::is_among(keys[column], k_hyperfine_times)) {
                builder.set_metric(keys[column], table.number(row, column), "s");
            } else if (const std::string name = metric_at(column); !name.empty()) {
                builder.set_metric(name, table.number(row, column + 1), row.cells[column]);
            }
        }
        builder.set_untyped_parameter("command", row.cells[*command]);
        builder.end_row(problems::Status::ok);
    });
    return finish_hyperfine(builder, is_first_version ? "mean" : metric_at(first));
}

} // namespace lamarck::results
