#pragma once

#include "results/tables/stated_table.hpp"
#include "support/formats/json_field.hpp"
#include "support/formats/json_parts.hpp"

/// The layouts in which other tools save results. Every function throws InputError.
namespace lamarck::results {

/// The metric that holds how long compiling took.
constexpr std::string_view k_compile_time = "compile_time";

StatedTable read_t4(const support::JsonParts& parts, const std::string& source);
StatedTable read_ktt(const support::JsonParts& parts, const std::string& source);

/// Kernel Tuner's. It may be cut off anywhere.
StatedTable read_cache(const support::JsonParts& parts, const std::string& source);

StatedTable read_hyperfine(const support::JsonParts& parts, const std::string& source);
StatedTable read_google_benchmark(const support::JsonParts& parts, const std::string& source);

/// The XML of SPL Conqueror.
StatedTable read_spl_conqueror(std::string_view text, const std::string& source);

/// Each gives nothing if the table's header is not that tool's.
std::optional<StatedTable> read_hyperfine(support::Table table);
std::optional<StatedTable> read_google_benchmark(support::Table table);
std::optional<StatedTable> read_optuna(support::Table table);
std::optional<StatedTable> read_ytopt(support::Table table);

/// A cell, with a decimal point if it is a number with a decimal comma.
std::string with_point(const support::Table& table, const support::CsvRow& row, std::size_t column);

/// Nothing for any other type.
std::optional<double> number_in(const support::Json& json);

} // namespace lamarck::results
