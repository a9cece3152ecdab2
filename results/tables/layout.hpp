#pragma once

#include "problems/problem.hpp"
#include "support/formats/csv.hpp"

namespace lamarck::results {

/// Where a table has what a problem needs.
struct TableLayout {
    struct Metric {
        std::size_t column = 0;
        std::string name;
        bool is_needed = false;
        double factor = 1; ///< From the header's unit to the problem's.
    };

    support::CsvTable table;
    std::vector<std::optional<std::size_t>> parameters; ///< By slot. One with a single value needs no column.
    std::vector<std::pair<std::size_t, std::string>> fixed;
    std::optional<std::size_t> status;
    std::vector<Metric> metrics; ///< All other columns with a name, whatever they hold.
};

/// Throws InputError for a column that is missing or is there twice. The text must outlive the layout.
TableLayout find_layout(std::string_view text, const std::string& source, const problems::Problem& problem,
                        const std::vector<std::string>& ignored);

} // namespace lamarck::results
