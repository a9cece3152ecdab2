#pragma once

#include "problems/outcome.hpp"

#include <string_view>

namespace lamarck::tools::diagnose {

constexpr std::uint64_t k_max_imported_bytes = 64U << 20U;

/// What another tool has measured at a line, in a function, or with neither in the whole program.
struct ImportedRow {
    std::string file; ///< The end of its path will do.
    std::size_t line = 0;
    std::string function;
    problems::Metrics metrics;
};

/// A label as a name that an expression can hold: `L1-dcache-misses` gives `l1_dcache_misses`.
std::string metric_name(std::string_view label);

/// Reads a table with the columns `file` and `line`, or `function`. Each other column of numbers is a metric.
/// Throws InputError.
std::vector<ImportedRow> read_imported(std::string_view table, const std::string& source);

} // namespace lamarck::tools::diagnose
