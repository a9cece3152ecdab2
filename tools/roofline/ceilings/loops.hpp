#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace lamarck::tools::roofline {

/// The loops that find a machine's limits, compiled for one set of vector instructions.
/// Each returns a number that depends on all its work, so that none can be left out.
struct ProbeLoops {
    /// The lengths of arrays must be multiples of this, and they must be aligned to as many bytes.
    static constexpr std::size_t k_granule = 64;

    std::string_view instructions;
    std::size_t flops_per_round = 0; ///< In double precision; single has twice as many.
    double (*compute_double)(std::size_t rounds) = nullptr;
    double (*compute_single)(std::size_t rounds) = nullptr;

    /// Reads both arrays.
    double (*read)(std::span<double> first, std::span<double> second) = nullptr;
    /// Reads both and writes the first, so no cache line is fetched only to be overwritten.
    double (*update)(std::span<double> first, std::span<double> second) = nullptr;
};

/// For each set of instructions that this CPU has, the widest first. There is always one.
std::vector<ProbeLoops> supported_probe_loops();

} // namespace lamarck::tools::roofline
