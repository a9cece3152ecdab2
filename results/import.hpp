#pragma once

#include "results/reader.hpp"

namespace lamarck::results {

struct ImportReport {
    std::string problem;
    RevisionKey revision{};
    bool is_apart = false; ///< Results that were tuned here remain the ones that are shown by default.
    std::size_t rows = 0;
    std::size_t known_rows = 0; ///< Imported before, and not again.
    Tally tally;                ///< Of the new trials.
    std::vector<std::string> ignored_columns;
    std::optional<std::string> caution; ///< See Writer::caution.
};

/// The provenance of results that someone else measures: no inputs, and the `platform` aspect or else "unknown".
problems::Provenance outside_provenance(const problems::Problem& problem);

/// Stores every row of a CSV table, or none. Rows with the same configuration become samples of one trial.
/// `problem` is a problem file, or the name of a stored problem, or empty where only one is stored.
/// Throws InputError that names line, column, value and remedy.
ImportReport import_table(const std::filesystem::path& database, const std::filesystem::path& file,
                          const std::string& problem);

} // namespace lamarck::results
