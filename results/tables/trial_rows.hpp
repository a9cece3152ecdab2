#pragma once

#include "problems/problem.hpp"
#include "results/tables/stated_table.hpp"
#include "support/error.hpp"

/// The one way from a table's row to a trial: a cell for each parameter, empty where it is inactive, then a status and
/// the metrics.
namespace lamarck::results {

struct TableRow {
    std::size_t line = 0;
    problems::Configuration configuration;
    problems::Outcome outcome; ///< Judged by the problem's goal.
};

using RowTaker = std::function<void(TableRow&&)>;

struct RowChoice {
    std::vector<std::string> ignored; ///< Columns that are not to become metrics.
    std::size_t most_rows = SIZE_MAX;
    bool skips_outside = false; ///< Also rows that are not marked as outside the space; see k_outside_column.
};

struct LeftOut {
    std::vector<std::string> columns; ///< They hold mostly text, or are parameters that the problem lacks.
    std::size_t rows = 0;             ///< They lie outside the space.
};

class OutsideSpace : public support::InputError {
public:
    using InputError::InputError;
};

/// Passes each row to `take`. Without a `status` column every row is `ok`. `stated` is null for a table of no known
/// tool. Throws InputError that names line, column, value and remedy.
LeftOut read_rows(support::Table table, const StatedLayout* stated, const problems::Problem& problem,
                  const RowChoice& choice, const RowTaker& take);

/// A cell that read_rows reads back as the same value, and that no spreadsheet runs as a formula.
std::string table_cell(problems::Value value);

} // namespace lamarck::results
