#include "results/tables/tool_layouts.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace lamarck::results {
namespace {

/// `BM_blur/8/tile:16` has the parameters `name=BM_blur/8` and `tile=16`.
void set_benchmark_name(TableBuilder& builder, std::string_view whole)
{
    std::string name;
    builder.column("name", Role::parameter);
    for (std::size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
        end = whole.find('/', start);
        const std::string_view part = whole.substr(start, end - start);
        const std::size_t colon = part.find(':');
        if (start > 0 && colon < part.size() && colon > 0 && support::parse_real(part.substr(colon + 1)) &&
            !part.starts_with("name:")) {
            builder.set_untyped_parameter(std::string(part.substr(0, colon)), part.substr(colon + 1));
        } else {
            name.append(start > 0 ? "/" : "").append(part);
        }
    }
    builder.set_untyped_parameter("name", name);
}

void set_benchmark_metric(TableBuilder& builder, const std::string& name, std::optional<double> value,
                          const std::string& time_unit)
{
    if (!support::is_among(name, {"", "family_index", "per_family_instance_index", "repetitions", "repetition_index",
                                  "threads", "iterations"})) {
        // Versions without the column count nanoseconds.
        const bool is_time = name == "real_time" || name == "cpu_time";
        builder.set_metric(name, value, !is_time ? "" : time_unit.empty() ? "ns" : time_unit);
    }
}

/// The name of a skipped benchmark may have parameters that no other has.
void end_benchmark(TableBuilder& builder, std::string_view name, bool has_failed, bool was_skipped)
{
    if (was_skipped) {
        builder.leave_out("that the benchmark skipped");
        return;
    }
    set_benchmark_name(builder, name);
    builder.end_row(has_failed ? problems::Status::run_failed : problems::Status::ok);
}

StatedTable finish_benchmarks(TableBuilder& builder)
{
    builder.layout().objectives = {"real_time"};
    builder.column("real_time", Role::metric).heading.direction = problems::Direction::minimize;
    return builder.finish();
}

/// The host's name would keep the equal nodes of a cluster apart.
std::string machine_of(const support::JsonField& context)
{
    std::vector<std::string> caches;
    for (const support::JsonField& cache : context.list_of("caches")) {
        if (cache.text_or("type", "") != "Instruction") {
            caches.push_back(support::format_bytes(cache.at("size").integer(0, INT64_MAX)));
        }
    }
    const auto cpus = context.find("num_cpus");
    return cpus && !caches.empty()
               ? fmt::format("{} CPUs with caches of {}", cpus->number(), support::join(caches, ", "))
               : "";
}

} // namespace

// Of the statistics over repetitions only the mean counts, and only where the repetitions themselves are left out.

StatedTable read_google_benchmark(const support::JsonParts& parts, const std::string& source)
{
    TableBuilder builder("google benchmark", source);
    builder.layout().device = machine_of(support::JsonField(parts.head).at("context"));
    std::set<std::string> repeated;
    for (const support::JsonPiece& piece : parts.entries) {
        const support::Json json = piece.parse(source);
        const support::JsonField entry(json);
        const std::string name = entry.text_or("run_name", entry.at("name").text());
        if (entry.text_or("run_type", "") != "aggregate") {
            repeated.insert(name);
        } else if (entry.text_or("aggregate_name", "") != "mean" || repeated.contains(name)) {
            continue;
        }
        builder.begin_row(piece.line);
        const bool has_failed = entry.boolean_or("error_occurred", false);
        for (const support::JsonField& member : has_failed ? std::vector<support::JsonField>() : entry.members()) {
            set_benchmark_metric(builder, member.key(), number_in(member.json()), entry.text_or("time_unit", ""));
        }
        end_benchmark(builder, name, has_failed, entry.boolean_or("skipped", false));
    }
    return finish_benchmarks(builder);
}

std::optional<StatedTable> read_google_benchmark(support::Table table)
{
    const auto name = table.find_column("name");
    const auto iterations = table.find_column("iterations");
    if (!name || !iterations || !table.find_column("real_time") || !table.find_column("cpu_time")) {
        return std::nullopt;
    }
    // Only its name tells a row of statistics, and every benchmark that has any has a standard deviation.
    constexpr std::string_view k_deviation = "_stddev";
    std::set<std::string> summarised;
    table.observe_all();
    table.each_row([&](const support::CsvRow& row) {
        if (const std::string& whole = row.cells[*name]; whole.ends_with(k_deviation)) {
            summarised.insert(whole.substr(0, whole.size() - k_deviation.size()));
        }
    });
    const auto unit = table.find_column("time_unit");
    const auto error = table.find_column("error_occurred");
    TableBuilder builder("google benchmark", table.source());
    std::set<std::string> repeated;
    table.each_row([&](const support::CsvRow& row) {
        const std::string& whole = row.cells[*name];
        const std::string stem = whole.substr(0, whole.rfind('_'));
        const bool is_statistic = summarised.contains(stem) && !summarised.contains(whole);
        const std::string verdict = error ? support::to_lower(row.cells[*error]) : "";
        const bool is_complexity = row.cells[*iterations].empty() && verdict.empty();
        if (is_complexity || (is_statistic && (whole != stem + "_mean" || repeated.contains(stem)))) {
            return;
        }
        repeated.insert(whole);
        builder.begin_row(row.line);
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            const std::string key = support::column_key(table.headings()[column]);
            if (column != name && !support::is_among(key, {"time_unit", "label", "error_occurred", "error_message"})) {
                set_benchmark_metric(builder, key.ends_with("_time") ? key : table.headings()[column],
                                     table.number(row, column), unit ? row.cells[*unit] : "");
            }
        }
        const bool has_time = !row.cells[*iterations].empty();
        end_benchmark(builder, is_statistic ? stem : whole, verdict == "true", verdict == "false" && !has_time);
    });
    return finish_benchmarks(builder);
}

} // namespace lamarck::results
