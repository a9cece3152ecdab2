#pragma once

#include "tools/anomalies/wording.hpp"

namespace lamarck::tools::anomalies {

struct Table {
    std::string title;
    std::vector<std::string> headings; ///< One that starts with '>' is that of a column of numbers.
    std::vector<std::vector<std::string>> rows;
    std::string note;
};

/// The tables of groups, resources and the `worst` anomalies. The first two are cut to their `most_rows` most important
/// rows. An empty table is left out.
std::vector<Table> tables_of(const AnomalyReport& report, std::size_t most_rows, std::size_t worst);

} // namespace lamarck::tools::anomalies
