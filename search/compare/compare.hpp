#pragma once

#include "evaluator/problem/resolved_problem.hpp"
#include "results/records.hpp"
#include "search/context.hpp"

namespace lamarck::search {

struct CompareRequest {
    std::filesystem::path problem;
    problems::Aspects variant;

    /// Each is `baseline`, `best` or `trial:N` from the database, or settings as choose_configuration takes them.
    /// The first is the reference. A lone one is compared with the baseline.
    std::vector<std::string> configurations;

    std::filesystem::path database;
    std::filesystem::path work_dir;
    std::optional<int> rounds;
    results::Plan plan; ///< For its seed and the size of the cache.
};

struct Comparison {
    struct Candidate {
        std::string label;
        problems::Configuration configuration;
        problems::Outcome last{}; ///< Says why, if it failed.
    };

    problems::Problem problem;
    std::vector<Candidate> candidates;
    results::RaceResult race{};
};

/// Measures configurations against each other as a confirmation does, after one run of each that does not count.
/// Stores nothing. Throws InputError, Failure, and evaluator::Cancelled when interrupted.
Comparison compare(const CompareRequest& request, SearchContext context);

/// The same for candidates that are given, of which the first is the reference. With `is_once`, their first runs are
/// all there is, and the race holds only those costs.
Comparison compare(evaluator::ResolvedProblem resolved, std::vector<Comparison::Candidate> candidates,
                   const CompareRequest& request, bool is_once, SearchContext context);

} // namespace lamarck::search
