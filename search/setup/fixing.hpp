#pragma once

#include "search/context.hpp"
#include "search/request.hpp"
#include "search/status/best_result.hpp"

/// `--fix` and `--start-from`. The files are read once, and their values are stored with the search.
namespace lamarck::search {

/// The values of all files together. Throws InputError if they contradict the problem or each other.
problems::FixedParameters read_fixed_parameters(const std::vector<std::filesystem::path>& files,
                                                const problems::Space& space, Listener& listener);

/// The request's plan, with the values of its --fix and --start-from files. Where they conflict, --fix wins. Throws
/// InputError.
results::Plan plan_with_fixed_files(const SearchRequest& request, const problems::Problem& problem, Listener& listener);

/// The best stored trial may match the fixed parameters only after the generator's repairs, which exports include. The
/// search would not see such a trial, so this adds its repaired configuration to the plan's starts.
void start_from_repaired_best(const results::Reader& reader, results::RevisionKey revision,
                              const problems::Problem& problem, results::Plan& plan);

/// The problem with its space narrowed to the fixed parameters. Its baseline is the nearest configuration in that
/// space.
problems::Problem narrowed_problem(problems::Problem problem, const problems::FixedParameters& fixed_parameters);

/// What a search keeps fixed, and what becomes of a baseline that differs.
std::string describe_fixed_parameters(const problems::Problem& problem, const results::Search& search);

/// Warnings and notes about the winner of a search with fixed parameters, one sentence each.
std::vector<std::string> caveats_of_fixing(const results::Reader& reader, const BestResult& best_result);

} // namespace lamarck::search
