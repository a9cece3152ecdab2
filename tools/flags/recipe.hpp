#pragma once

#include "search/status/best_result.hpp"
#include "tools/project/words.hpp"

namespace lamarck::tools::flags {

/// The best configuration as lines for a shell; the baseline, if a confirmation has found no significant gain.
struct Recipe {
    std::string flags; ///< The baseline's, with what the search has changed or added.
    std::string build;
    std::vector<std::pair<std::string, std::string>> environment; ///< Only what the baseline does not set alike.
    std::string run;
    bool is_baseline = false;

    support::Json json() const;
};

/// Nothing unless the problem is one that `lamarck flags` wrote, its files are still there, and a trial has worked.
std::optional<Recipe> recipe_of(const search::BestResult& best_result);

/// BestResult::json(), with the `recipe` if there is one.
support::Json json_with_recipe(const search::BestResult& best_result);

} // namespace lamarck::tools::flags
