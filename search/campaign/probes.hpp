#pragma once

#include "knowledge/recommend/recommend.hpp"
#include "search/campaign/tune.hpp"

namespace lamarck::search {

/// Measures as many probes as the request has budget, and stores them as ordinary trials. Nothing if none was asked
/// for, or none is left. Before anything is measured, throws TooLittleKnown if no recommendation could follow.
std::optional<SearchSummary> probe(const evaluator::ResolvedProblem& resolved, const SearchRequest& request,
                                   const knowledge::Recommender& recommender, SearchContext context);

} // namespace lamarck::search
