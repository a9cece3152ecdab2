#pragma once

#include "knowledge/published/base.hpp"
#include "models/factors/grid_search.hpp"

namespace lamarck::knowledge::published {

/// A row for each sibling, and a last one for the problem itself.
models::Ratings ratings_of(const Base& base);

/// The grid search. Every third full profile plays a newcomer with as many probes as the problem has, and the rest of
/// its ratings are to be predicted. Throws TooLittleKnown if the siblings share too little for that.
models::GridResult search_training(const Base& base, const models::Training& start);

} // namespace lamarck::knowledge::published
