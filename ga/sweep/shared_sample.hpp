#pragma once

#include "problems/space/space.hpp"

namespace lamarck::ga {

/// `count` distinct valid configurations, or as many as can be found. A larger sample starts with the smaller one.
///
/// Draws depend on names and values, not on their positions. Spaces that share parameters therefore get the same values
/// for them, as far as their domains and constraints agree. Throws InputError if nothing is valid.
std::vector<problems::Configuration> shared_sample(const problems::Space& space, std::size_t count, std::uint64_t seed);

/// A hash of two numbers.
std::uint64_t hash_pair(std::uint64_t first, std::uint64_t second);

} // namespace lamarck::ga
