#pragma once

#include "evaluator/placement/topology.hpp"
#include "problems/placement.hpp"

namespace lamarck::evaluator {

struct ThreadLayout {
    std::optional<std::size_t> cores;            ///< Nothing for all that have enough hardware threads.
    std::optional<std::size_t> threads_per_core; ///< Nothing for as many as each core has.
    problems::Policy policy = problems::Policy::balanced;
};

/// The CPU of each OpenMP thread, by thread number. Fast cores are taken first. Throws InputError if the machine is too
/// small.
std::vector<unsigned> place_threads(const Topology& topology, const ThreadLayout& layout);

/// As a value of OMP_PLACES with one place for each CPU: `{0},{4}`, or `{0}:57:4` for evenly spaced ones.
std::string format_places(const std::vector<unsigned>& cpus);

} // namespace lamarck::evaluator
