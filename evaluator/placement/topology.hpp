#pragma once

#include <string>
#include <vector>

namespace lamarck::evaluator {

/// The hardware threads of one core, by the numbers that the operating system gives them.
using Core = std::vector<unsigned>;

/// A core, or something that cores share: a cache, a socket, the machine.
struct Topology {
    Core core; ///< Empty unless this is a core.
    std::vector<Topology> parts;
    std::vector<Core> fast_cores; ///< Of a machine with several kinds of core, those of the fastest kind.

    /// Neighbours first.
    std::vector<Core> cores() const;
};

/// The CPUs that this process may use, or the machine that HWLOC_SYNTHETIC or HWLOC_XMLFILE describes.
/// Read once. Throws InputError if a description is wrong, and Failure if hwloc fails.
const Topology& usable_topology();

/// Binds this thread and what it starts to one of `shares` equal sets of neighbouring cores. It must come before
/// usable_topology(). Throws InputError if there are fewer cores than shares.
void bind_to_share(std::size_t share, std::size_t shares);

/// From a description like `package:2 core:8 pu:2`. Throws InputError.
Topology synthetic_topology(const std::string& description);

} // namespace lamarck::evaluator
