#pragma once

#include "problems/problem.hpp"
#include "support/formats/json.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace lamarck::evaluator {

struct Machine {
    std::string host;
    std::string cpu;
    std::string system;
    std::size_t cpus = 0;
    std::uint64_t memory = 0;
    std::vector<std::string> toolchain; ///< The version line of each compiler that the stages use.
    std::vector<std::string> nodes;     ///< The Slurm nodes that it stands for, if any.

    /// The CPU model and the toolchain. The host is left out, so that the nodes of a cluster are one platform.
    std::string platform() const;
    support::Json json() const;
};

/// Asks the compilers that the stages name for their versions; where they name none, the system's `c++`.
Machine describe_machine(const problems::Procedure& procedure);

/// The CPUs that this process may run on.
std::size_t allowed_cpus();

/// As many of them as the CPU quota of our control group can keep busy.
std::size_t usable_cpus();

/// Those of SSE3, AVX, AVX2, AVX512 and NEON that this CPU has, the widest last.
std::vector<std::string> vector_instruction_sets();

/// The machine's memory in bytes, or the limit of our control group if that is lower.
std::uint64_t usable_memory();

} // namespace lamarck::evaluator
