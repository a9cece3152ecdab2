#pragma once

#include "search/campaign/tune.hpp"
#include "search/status/best_result.hpp"

namespace lamarck::cli {

/// The lines that build and run the best configuration, if the problem is one of `lamarck flags`.
void print_recipe(const search::BestResult& best_result);

/// Prints why the search ended, what it found, the recipe and the next steps. Returns the exit status.
int report_with_recipe(const std::filesystem::path& named, const search::SearchSummary& summary, bool as_json);

/// Returns `named`, or with a note `present` if the database was moved during the search.
std::filesystem::path database_after_search(const std::filesystem::path& named, const std::filesystem::path& present);

} // namespace lamarck::cli
