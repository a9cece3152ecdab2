#pragma once

#include "cli/printing/output.hpp"

namespace lamarck::cli {

/// Each with its values and its condition, indented.
inline void print_parameters(const problems::Space& space)
{
    std::vector<std::vector<std::string>> rows;
    for (const problems::Parameter& parameter : space.parameters()) {
        rows.push_back(
            {parameter.name, parameter.domain.describe() + (parameter.when ? ", when " + parameter.when->text() : "")});
    }
    print_table(rows, "  ");
}

} // namespace lamarck::cli
