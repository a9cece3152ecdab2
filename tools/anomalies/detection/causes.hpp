#pragma once

#include "tools/anomalies/detection/occupancy.hpp"
#include "tools/anomalies/detection/population.hpp"

namespace lamarck::tools::anomalies {

/// Of the tasks' starts.
struct Stretch {
    double from = 0;
    double to = 0;
};

/// A set of tasks that are slow beyond chance, and beyond what the other causes account for.
struct Cause {
    enum class Kind : std::uint8_t { resource, stretch, warm_up };

    Kind kind = Kind::resource;
    Symptom symptom = Symptom::anomalies;
    std::vector<std::uint32_t> resources; ///< Of one kind, in rising order.
    std::optional<Stretch> stretch;       ///< Of the other kinds too, if they are confined to one.
    /// Of a warm-up: the idle gap is over so many usual durations. Infinite for a type's first task on a resource.
    double gap = 0;

    Members members;
    double log_p = 0;      ///< Corrected for the number of candidates.
    double candidates = 1; ///< The resources, stretches or lengths of gap that were tried.
    double shift = 0;      ///< Of the mean logarithm of the durations, within the groups.
};

/// Takes the most significant candidate, allows for it, and looks again. Among equal tasks, each of the three kinds is
/// found in at most 1.1 % of traces.
std::vector<Cause> find_causes(const Trace& trace, const Flags& flags, const Occupancy& occupancy);

} // namespace lamarck::tools::anomalies
