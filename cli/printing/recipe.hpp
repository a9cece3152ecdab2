#pragma once

#include "search/campaign/tune.hpp"
#include "search/status/best_result.hpp"

namespace lamarck::cli {

/// The lines that build and run the best configuration, if the problem is one of `lamarck flags`.
void print_recipe(const search::BestResult& best_result);

/// Why the search ended, what it found, those lines, and what to do next. Returns the exit status.
int report_with_recipe(const std::filesystem::path& named, const search::SearchSummary& conclusion, bool as_json);

/// The database as the user `named` it, or else its `present` name, which is then remarked on.
std::filesystem::path database_after_search(const std::filesystem::path& named, const std::filesystem::path& present);

} // namespace lamarck::cli
