#pragma once

#include "tools/anomalies/detection/occupancy.hpp"
#include "tools/anomalies/detection/population.hpp"

namespace lamarck::tools::anomalies {

/// An interval of time, which holds the tasks that start in it.
struct Stretch {
    double from = 0;
    double to = 0;
};

/// A set of tasks that are slow beyond chance, and beyond what the other causes account for.
struct Cause {
    enum class Kind : std::uint8_t { resource, stretch, warm_up };

    Kind kind = Kind::resource;
    Symptom symptom = Symptom::anomalies;
    std::vector<std::uint32_t> resources; ///< All of one kind, in rising order.
    std::optional<Stretch> stretch;       ///< Also set for a resource or warm-up that is slow only for a time.
    /// For a warm-up: the shortest idle gap before its tasks, in usual durations. Infinite if they are the first of
    /// their type on a resource.
    double gap = 0;

    TaskSet members;
    double log_p = 0;      ///< The logarithm of the p-value, corrected for the number of candidates.
    double candidates = 1; ///< How many resources, stretches or gap lengths were tried.
    double shift = 0;      ///< The difference in mean log duration, within the groups.
};

/// Forward selection: takes the most significant candidate, stratifies by it, and looks again. With the default options
/// and equal tasks, each of the three kinds is found in at most 1.1 % of traces.
std::vector<Cause> find_causes(const Trace& trace, const Flags& flags, const Occupancy& occupancy,
                               const DetectionOptions& options = {});

} // namespace lamarck::tools::anomalies
