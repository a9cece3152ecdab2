#pragma once

#include "tools/anomalies/wording.hpp"

namespace lamarck::tools::anomalies {

struct Table {
    std::string title;
    std::vector<std::string> headings; ///< One that starts with '>' is that of a column of numbers.
    std::vector<std::vector<std::string>> rows;
    std::string note;
};

/// Groups, resources and the `worst` anomalies. Of more than `most_rows` groups or resources, those that matter most.
/// A table without rows is left out.
std::vector<Table> tables_of(const AnomalyReport& report, std::size_t most_rows, std::size_t worst);

} // namespace lamarck::tools::anomalies
