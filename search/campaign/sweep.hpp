#pragma once

#include "search/campaign/tune.hpp"

namespace lamarck::search {

/// Measures the whole space, or a sample of it that the plan's seed decides. It is a search like any other, so it skips
/// what is stored and `resume` continues it. Throws InputError for a space that is too large, before storing anything.
SearchSummary sweep(SearchRequest request, std::optional<std::size_t> sample, SearchContext context);

} // namespace lamarck::search
