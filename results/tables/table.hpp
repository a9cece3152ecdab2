#pragma once

#include "problems/problem.hpp"
#include "support/input/byte_stream.hpp"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

/// Results as CSV: a column for each parameter, empty where it is inactive, then `status` and the metrics.
namespace lamarck::results {

constexpr std::uint64_t k_max_table_bytes = 1U << 30U;
constexpr std::uint64_t k_max_gzipped_table_bytes = 256U << 20U; ///< After unpacking.
constexpr std::uint64_t k_max_piped_table_bytes = 96U << 20U;

struct TableRow {
    std::size_t line = 0;
    problems::Configuration configuration;
    problems::Outcome outcome; ///< Judged by the problem's goal.
};

using RowTaker = std::function<void(TableRow&&)>;

struct RowChoice {
    std::vector<std::string> ignored; ///< Columns that are not to become metrics.
    std::size_t most_rows = SIZE_MAX;
};

/// A file of results in any format. One beyond the limits above is refused before it fills the memory.
support::Unpacked read_results(const std::filesystem::path& file);

/// Passes each row to `take`, and returns the names of columns that it ignored for holding mostly text.
/// Without a `status` column every row is `ok`. Throws InputError that names line, column, value and remedy.
std::vector<std::string> read_table(const std::filesystem::path& file, const problems::Problem& problem,
                                    const RowTaker& take);
std::vector<std::string> read_table(std::string_view text, const std::string& source, const problems::Problem& problem,
                                    const RowChoice& choice, const RowTaker& take);

/// A cell that read_table reads back as the same value, and that no spreadsheet runs as a formula.
std::string table_cell(problems::Value value);

/// What is wrong, if the space fixes this option at another value than `text`.
std::optional<std::string> contradiction(const problems::Space& space, const std::string& option,
                                         std::string_view text);

} // namespace lamarck::results
