#pragma once

#include "results/reader.hpp"
#include "results/tables/result_file.hpp"

namespace lamarck::results {

struct ImportRequest {
    std::string problem; ///< A problem file, or the name of a stored problem, or empty.
    ImportHints hints{};
    /// Called once all rows have been read. If it throws, nothing is stored.
    std::function<void(const problems::Problem&)> before_commit;
    problems::Aspects variant;  ///< Of the problem file.
    bool skips_outside = false; ///< Rows outside the problem's space are left out, and no error.
};

/// The problem that a file's rows go to.
struct Destination {
    problems::Problem problem;
    std::vector<std::string> ignored;  ///< Columns of the file.
    std::optional<std::string> reason; ///< For its objective, if the problem was inferred just now.
};

struct ImportReport {
    Destination destination;
    RevisionKey revision{};
    bool is_apart = false;      ///< Results that were tuned here remain the ones that are shown by default.
    bool is_relabelled = false; ///< No row was new, but the hints have changed the problem.
    std::size_t rows = 0;
    std::size_t known_rows = 0;         ///< Imported before, and not again.
    std::size_t repeated_rows = 0;      ///< Further samples of trials that were there before.
    std::size_t outside_rows = 0;       ///< Left out, as the problem does not allow them. They are not among `rows`.
    Tally tally;                        ///< Of the new trials.
    std::optional<std::string> caution; ///< See Writer::caution.
    std::vector<std::string> unstored_metrics; ///< Only known rows have them.
};

/// Stores every row that is not there yet, or none, and then leaves no new database behind. Rows with the same
/// configuration become samples of one trial. Throws InputError that names line, column, value and remedy.
ImportReport import_results(const std::filesystem::path& database, const ResultFile& file,
                            const ImportRequest& request);

} // namespace lamarck::results
