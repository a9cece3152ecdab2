#pragma once

#include "ga/strategy/settings.hpp"

namespace lamarck::ga {

/// For each population, those that its migrants go to. A ring leads one way round.
std::vector<std::vector<std::size_t>> migration_routes(Topology topology, std::size_t populations);

} // namespace lamarck::ga
