#pragma once

#include <cstddef>
#include <optional>
#include <string>

/// Measurements of what this machine can do at most. Each takes about a second, and gives the best of several tries.
namespace lamarck::tools::roofline {

enum class Precision { double_precision, single_precision };

struct MeasuredCeiling {
    double per_second = 0;
    std::string method; ///< How it was measured, in words.
};

/// Both run a thread on each usable core, or on that many of them, spread over the machine. They throw InputError if
/// there are fewer CPUs than threads.
MeasuredCeiling measure_peak_flops(std::optional<std::size_t> threads, Precision precision);
MeasuredCeiling measure_memory_bandwidth(std::optional<std::size_t> threads);

} // namespace lamarck::tools::roofline
