#include "evaluator/metrics/metrics.hpp"

#include "evaluator/metrics/regex_scan.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/formats/decimal_mark.hpp"
#include "support/formats/json_parts.hpp"
#include "support/formats/table.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/core.h>

namespace lamarck::evaluator {
namespace fs = std::filesystem;
using problems::MetricSource;
using support::Failure;
using support::in_quotes;
using support::Json;
namespace {

constexpr std::uint64_t k_max_metric_file_bytes = 16U << 20U;

using Texts = std::vector<std::string>;

fs::path result_file(const fs::path& folder, const std::string& name)
{
    if (std::error_code ignored; !fs::is_regular_file(folder / name, ignored)) {
        throw Failure(fmt::format("the stage wrote no file {}", in_quotes(name)));
    }
    return folder / name;
}

std::string read_result_file(const fs::path& folder, const std::string& name)
{
    return support::to_valid_utf8(
        support::with_plain_line_ends(support::read_file(result_file(folder, name), k_max_metric_file_bytes)));
}

const Json* descend(const Json& value, std::string_view path)
{
    if (const Json* whole = value.find(path)) {
        return whole;
    }
    const std::size_t dot = std::min(path.find('.'), path.size());
    const Json* next = value.find(path.substr(0, dot));
    const auto* items = value.as<Json::Array>();
    if (const auto index = support::parse_integer(path.substr(0, dot));
        items != nullptr && index && static_cast<std::size_t>(*index) < items->size()) {
        next = &(*items)[static_cast<std::size_t>(*index)];
    }
    return next == nullptr || dot == path.size() ? next : descend(*next, path.substr(dot + 1));
}

/// A line for each member, and one for each array of plain values.
void list_values(const Json& value, const std::string& key, const std::vector<const Json*>& left_out,
                 std::string& lines)
{
    const auto is_left_out = [&](const Json& one) { return std::ranges::find(left_out, &one) != left_out.end(); };
    if (is_left_out(value)) {
        return;
    }
    if (const auto* members = value.as<Json::Object>()) {
        for (const auto& [name, member] : *members) {
            list_values(member, name, left_out, lines);
        }
        return;
    }
    const auto* items = value.as<Json::Array>();
    Texts plain;
    for (const Json& item : items != nullptr ? std::span(*items) : std::span(&value, 1)) {
        if (item.as<Json::Object>() != nullptr || item.as<Json::Array>() != nullptr) {
            list_values(item, key, left_out, lines);
        } else if (!is_left_out(item)) {
            plain.push_back(item.dump());
        }
    }
    lines += plain.empty() ? "" : fmt::format("{}: {}\n", Json(key).dump(), support::join(plain, ", "));
}

bool is_wanted(const MetricSource::CsvFile& source, const support::CsvRow& row)
{
    return source.row.empty() || support::column_key(row.cells[0]) == support::column_key(source.row);
}

struct Collector {
    const ProcessResult& result;
    const fs::path& folder;
    const std::string& name;
    problems::AnomalyCounter count_anomalies;

    Texts operator()(const MetricSource::WallTime& /*source*/) const { return {support::format_real(result.seconds)}; }

    /// The sources that run_metered() has measured.
    template <typename Source>
    Texts operator()(const Source& /*source*/) const
    {
        const auto found = result.readings.find(name);
        if (found == result.readings.end() || !found->second.fault.empty()) {
            throw Failure(found == result.readings.end() ? "it was not measured" : found->second.fault);
        }
        return {support::format_real(found->second.value)};
    }

    Texts operator()(const MetricSource::Anomalies& source) const
    {
        if (count_anomalies == nullptr) {
            throw Failure("this evaluator has no reader of traces");
        }
        return {std::to_string(count_anomalies(result_file(folder, source.file), source))};
    }

    Texts operator()(const MetricSource::JsonFile& source) const
    {
        const std::string text = read_result_file(folder, source.file);
        const Json document = support::JsonPiece{text, 1}.parse(source.file);
        const Json* value = descend(document, source.key);
        const auto* items = value != nullptr ? value->as<Json::Array>() : nullptr;
        if (value == nullptr || (items != nullptr && items->empty())) {
            throw Failure(fmt::format("{} has no value under the key {}", source.file, in_quotes(source.key)));
        }
        Texts found;
        for (const Json& item : items != nullptr ? *items : Json::Array{*value}) {
            // Writers of JSON put null for a NaN, such as the residual of a solver that has diverged.
            const auto* word = item.as<std::string>();
            found.push_back(word != nullptr ? *word : item.is_null() ? "nan" : item.dump());
        }
        return found;
    }

    Texts operator()(const MetricSource::CsvFile& source) const
    {
        const support::SharedText text = support::share(read_result_file(folder, source.file));
        auto [rows, column, headings] = open_column(source, text);
        Texts found;
        for (support::CsvRow row; rows.next(row);) {
            if (is_wanted(source, row) && column < row.cells.size() && !row.cells[column].empty()) {
                found.push_back(row.cells[column]);
            }
        }
        if (found.size() > 1 && !support::DecimalMark::could_be_number(found.front())) {
            found.erase(found.begin()); // A header above a column that was given by its position.
        }
        if (found.empty()) {
            throw Failure(fmt::format("{} has no value in that column{}", source.file,
                                      source.row.empty() ? "" : " of a row " + in_quotes(source.row)));
        }
        return found;
    }

    struct Column {
        support::CsvReader rows;
        std::size_t position = 0;
        Texts headings; ///< Empty if the column was given by its position.
    };

    static Column open_column(const MetricSource::CsvFile& source, const support::SharedText& text)
    {
        if (const auto* position = std::get_if<std::size_t>(&source.column)) {
            const char delimiter = support::contains(*text, ";") ? ';' : support::contains(*text, "\t") ? '\t' : ',';
            return {support::CsvReader(*text, delimiter, source.file), *position - 1, {}};
        }
        const auto& name = std::get<std::string>(source.column);
        const auto table = support::Table::find(text, {name}, source.file);
        const auto column = table ? table->find_column(name) : std::nullopt;
        if (!column) {
            throw Failure(fmt::format("{} has no column {}", source.file, in_quotes(name)));
        }
        // A row that is too wide would shift the column.
        table->each_row([](const support::CsvRow&) {});
        return {table->rows(), *column, table->headings()};
    }
};

std::string json_without(const std::string& text, const std::vector<const MetricSource*>& sources)
{
    const Json document = support::JsonPiece{text, 1}.parse(metric_file(*sources.front()));
    std::vector<const Json*> left_out;
    left_out.reserve(sources.size());
    for (const MetricSource* source : sources) {
        left_out.push_back(descend(document, std::get<MetricSource::JsonFile>(source->from).key));
    }
    std::string lines;
    list_values(document, "", left_out, lines);
    return lines;
}

/// Each cell follows its heading, by which a setting that it repeats is known. The rows of a metric with a `pick` are
/// samples, of which a quicker run has fewer, so they are left out whole.
std::string csv_without(const support::SharedText& text, const std::vector<const MetricSource*>& sources)
{
    std::vector<Collector::Column> columns;
    columns.reserve(sources.size());
    for (const MetricSource* source : sources) {
        columns.push_back(Collector::open_column(std::get<MetricSource::CsvFile>(source->from), text));
    }
    const Texts& headings = columns.front().headings;
    std::string lines;
    for (support::CsvRow row; columns.front().rows.next(row);) {
        Texts cells = row.cells;
        bool is_sample = false;
        for (std::size_t index = 0; index < sources.size(); ++index) {
            const MetricSource& source = *sources[index];
            if (columns[index].position < cells.size() &&
                is_wanted(std::get<MetricSource::CsvFile>(source.from), row)) {
                cells[columns[index].position].clear();
                is_sample = is_sample || source.pick.has_value();
            }
        }
        for (std::size_t column = 0; column < std::min(cells.size(), headings.size()); ++column) {
            cells[column] = fmt::format("{}: {}", headings[column], cells[column]);
        }
        lines += is_sample ? "" : support::join(cells, " ") + "\n";
    }
    return lines;
}

template <typename Source>
std::vector<const MetricSource*> sources_in(const fs::path& file, std::span<const MetricSource> metrics)
{
    std::vector<const MetricSource*> sources;
    for (const MetricSource& metric : metrics) {
        if (const auto* source = std::get_if<Source>(&metric.from);
            source != nullptr && fs::path(source->file).lexically_normal() == file) {
            sources.push_back(&metric);
        }
    }
    return sources;
}

double read_printed(const MetricSource& source, const ProcessResult& result, const fs::path& folder,
                    const MetricContext& context, std::string& unit)
{
    const auto& regex = std::get<MetricSource::Regex>(source.from);
    const auto pick = [&](RegexScan& scan) {
        PrintedValues& values = scan.finish();
        return values.empty() ? std::nullopt : std::optional(values.pick(unit));
    };
    const auto pick_in = [&](const std::string& bytes, const LongScans& scans) {
        if (const auto whole = scans.find(source.name); whole != scans.end()) {
            return pick(*whole->second);
        }
        RegexScan scan(source, context.stage_metrics);
        scan.feed(support::with_plain_line_ends(bytes));
        return pick(scan);
    };
    std::optional<double> value;
    if (regex.file.empty()) {
        value = pick_in(result.out, result.long_out);
        value = value ? value : pick_in(result.err, result.long_err);
    } else if (const fs::path file = result_file(folder, regex.file);
               support::stamp_of(file).size <= static_cast<std::int64_t>(k_max_metric_file_bytes)) {
        value = pick_in(support::read_file(file, k_max_metric_file_bytes), {});
    } else {
        RegexScan scan(source, context.stage_metrics);
        std::string block(1U << 16U, '\0');
        for (std::ifstream stream(file, std::ios::binary); stream.read(block.data(), std::ssize(block)).gcount() > 0;) {
            scan.feed(std::string_view(block).substr(0, stream.gcount()));
        }
        value = pick(scan);
    }
    if (!value) {
        throw Failure(fmt::format("the regex {} matches nothing in {}", in_quotes(regex.pattern.expression()),
                                  regex.file.empty() ? "the output" : regex.file));
    }
    return *value;
}

} // namespace

double extract_metric(const MetricSource& source, const ProcessResult& result, const fs::path& folder,
                      const MetricContext& context)
{
    std::string unknown;
    std::string& unit = context.unit != nullptr ? *context.unit : unknown;
    if (std::holds_alternative<MetricSource::Regex>(source.from)) {
        return source.scale * read_printed(source, result, folder, context, unit);
    }
    PrintedValues values(source);
    for (std::string& text : std::visit(Collector{result, folder, source.name, context.count_anomalies}, source.from)) {
        const std::size_t end = text.find_last_of("0123456789") + 1;
        const auto own = end > 0 ? support::find_unit(support::trim(std::string_view(text).substr(end))) : std::nullopt;
        values.add(own ? text.substr(0, end) : std::move(text), own);
    }
    return source.scale * values.pick(unit);
}

std::optional<std::string> rest_of_metric_file(std::span<const MetricSource> metrics, const fs::path& folder,
                                               const fs::path& file)
{
    if (const auto sources = sources_in<MetricSource::JsonFile>(file, metrics); !sources.empty()) {
        return json_without(read_result_file(folder, file), sources);
    }
    if (const auto sources = sources_in<MetricSource::CsvFile>(file, metrics); !sources.empty()) {
        return csv_without(support::share(read_result_file(folder, file)), sources);
    }
    return std::nullopt;
}

std::string metric_file(const MetricSource& source)
{
    return std::visit(
        [](const auto& from) -> std::string {
            if constexpr (requires { from.file; }) {
                return from.file;
            }
            return "";
        },
        source.from);
}

} // namespace lamarck::evaluator
