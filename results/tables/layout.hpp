#pragma once

#include "problems/problem.hpp"
#include "results/tables/stated_table.hpp"

namespace lamarck::results {

/// Where a table has what a problem needs.
struct TableLayout {
    struct Metric {
        std::size_t column = 0;
        std::string name;
        bool is_needed = false;
        std::string unit;                       ///< The problem's; empty if it has none.
        double factor = 1;                      ///< From the heading's unit to that.
        std::optional<std::size_t> unit_column; ///< See unit_column_of.
    };

    std::vector<TableColumn> columns;
    std::vector<std::optional<std::size_t>> parameters; ///< By slot. One with a single value needs no column.
    std::vector<std::pair<std::size_t, std::string>> fixed;
    std::vector<std::size_t> constants; ///< The other tool's parameters that the problem lacks.
    std::optional<std::size_t> status;
    std::vector<std::size_t> verdicts;  ///< Only without a status; see verdict_columns.
    std::optional<std::size_t> outside; ///< See k_outside_column.
    std::vector<Metric> metrics;        ///< All other columns with a name, whatever they hold.
};

/// `stated` is null for a table of no known tool. Throws InputError for a column that is missing or is there twice.
TableLayout find_layout(const support::Table& table, const StatedLayout* stated, const problems::Problem& problem,
                        const std::vector<std::string>& ignored);

} // namespace lamarck::results
