#pragma once

#include "analysis/relevance/relevance.hpp"
#include "knowledge/generate/dispatch_table.hpp"
#include "knowledge/recommend/variant_advice.hpp"
#include "search/status/best_result.hpp"

/// The files that a later run can use, as the report and the server offer them.
namespace lamarck::report {

struct OfferedFile {
    std::string name;
    std::string purpose; ///< A phrase.
    std::string content;
    std::string command; ///< Uses it, in the folder where it was saved. Empty if the problem has no file.

    support::Json json() const;
};

/// `--db` with a path that holds in any folder.
std::string database_option(const std::filesystem::path& database);

/// The best configuration, the values that matter most, and the winner in the user's own format. None without a winner.
std::vector<OfferedFile> files_of(const results::Reader& reader, const search::BestResult& best_result,
                                  const analysis::Relevance& relevance);

/// The recommended configuration, and the fixed-parameter file if there is one.
std::vector<OfferedFile> files_of(const results::Reader& reader, const knowledge::VariantAdvice& advice);

/// As JSON, and as a C header if its names allow one.
std::vector<OfferedFile> files_of(const knowledge::DispatchTable& table);

} // namespace lamarck::report
