#pragma once

#include "service/recommend/recommend.hpp"
#include "service/tune.hpp"

namespace lamarck::service {

/// Measures as many probes as the request has budget, and stores them as ordinary trials. Nothing if none was asked
/// for, or none is left. Before anything is measured, throws TooLittleKnown if no recommendation could follow.
std::optional<Conclusion> probe(const Subject& subject, const SearchRequest& request, const Recommender& recommender,
                                Audience audience);

} // namespace lamarck::service
