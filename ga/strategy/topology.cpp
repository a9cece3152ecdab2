#include "ga/strategy/topology.hpp"

namespace lamarck::ga {

std::vector<std::vector<std::size_t>> migration_routes(Topology topology, std::size_t populations)
{
    const std::size_t reach = topology == Topology::none ? 0 : topology == Topology::ring ? 1 : populations;
    std::vector<std::vector<std::size_t>> routes(populations);
    for (std::size_t from = 0; from < populations; ++from) {
        for (std::size_t distance = 1; distance <= reach && distance < populations; ++distance) {
            routes[from].push_back((from + distance) % populations);
        }
    }
    return routes;
}

} // namespace lamarck::ga
