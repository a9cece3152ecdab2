#pragma once

#include "knowledge/published/base.hpp"
#include "models/factors/grid_search.hpp"

namespace lamarck::knowledge::published {

/// A row for each related problem, and a last one for the problem itself.
models::Ratings ratings_of(const KnowledgeBase& base);

/// The grid search. Some full profiles are held out: the model sees as many of their ratings as the problem has probes,
/// and must predict the rest. Throws TooLittleKnown if the related problems share too little for that.
models::GridResult search_training(const KnowledgeBase& base, const models::Training& start);

} // namespace lamarck::knowledge::published
