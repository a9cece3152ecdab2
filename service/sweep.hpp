#pragma once

#include "service/subject.hpp"
#include "service/tune.hpp"

namespace lamarck::service {

/// The parameters by the first stage that depends on them, so that a route runs each build's configurations in a row.
std::vector<std::vector<std::string>> build_tiers(const Subject& subject);

/// Measures the whole space, or a sample of it that the plan's seed decides. It is a search like any other, so it skips
/// what is stored and `resume` continues it. Throws InputError for a space that is too large, before storing anything.
Conclusion sweep(SearchRequest request, std::optional<std::size_t> sample, Audience audience);

} // namespace lamarck::service
