#pragma once

#include "search/context.hpp"
#include "search/request.hpp"
#include "search/status/best_result.hpp"

/// `--fix` and `--start-from`. The files are read once, and their values are stored with the search.
namespace lamarck::search {

/// The values of all files together. Throws InputError if they contradict the problem or each other.
problems::Assignment read_fixed_parameters(const std::vector<std::filesystem::path>& files,
                                           const problems::Space& space, Listener& listener);

/// The request's plan, with the fixed parameters and starts of its files. A start gives way to the fixed parameters.
/// Throws InputError.
results::Plan directed_plan(const SearchRequest& request, const problems::Problem& problem, Listener& listener);

/// The best stored trial that obeys the fixed parameters may do so only through the generator's repairs, from which
/// exports are made. A search would not know it, so this gives the plan the repaired configuration as a start.
void start_from_repaired_best(const results::Reader& reader, results::RevisionKey revision,
                              const problems::Problem& problem, results::Plan& plan);

/// For a look at what fixed parameters leave: the narrowed space, with the configuration nearest to the baseline in its
/// place.
problems::Problem left_by(problems::Problem problem, const problems::Assignment& fixed_parameters);

/// What a search keeps fixed, and what becomes of a baseline that differs.
std::string describe_fixed_parameters(const problems::Problem& problem, const results::Search& search);

/// What to know beside the winner of a search with fixed parameters, a sentence each.
std::vector<std::string> caveats_of_fixing(const results::Reader& reader, const BestResult& best_result);

} // namespace lamarck::search
