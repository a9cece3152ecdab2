#pragma once

#include "models/factors/factorisation.hpp"

namespace lamarck::models {

struct GridResult {
    Training training;
    double error = 0;       ///< On the held-out ratings.
    double first_error = 0; ///< The same of the training that the search started from.
    std::size_t fits = 0;
};

/// Searches a grid of factors, rates and penalties for the model of `shown` that predicts `held_out` best. The grid has
/// 800,000 points, so it is searched along one axis at a time. Neither set of ratings may be empty.
GridResult search_grid(const Ratings& shown, std::span<const Rating> held_out, const Training& start);

} // namespace lamarck::models
