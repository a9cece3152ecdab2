#pragma once

#include "models/outliers/modes.hpp"
#include "tools/anomalies/detection/causes.hpp"

namespace lamarck::tools::anomalies {

struct Load {
    models::Marks tasks; ///< The anomalous ones are marked.
    /// Of Fisher's two-sided test against the other resources of its kind, if there are any. It is not corrected.
    std::optional<double> p;
};

/// A cause's tasks beside the others that were tested: for resources those of their kind, and in the same stretch.
struct Contrast {
    models::Marks inside;
    models::Marks outside;
    std::optional<double> slowdown; ///< The ratio of the medians, each task measured by its group's.
    double lost = 0;                ///< The time that its anomalies took beyond the usual.
};

/// A group whose durations have several peaks, not all of which the causes account for.
struct Multimodal {
    std::size_t group = 0;
    std::vector<models::Mode> modes;
};

/// A kind of resource that is idle much of the time, or unevenly.
struct Idleness {
    std::string kind;
    double mean = 0;
    double median = 0;
    std::vector<std::uint32_t> idlers; ///< Far idler than the median.
};

/// All that a trace says about slow tasks.
struct AnomalyReport {
    AnomalyReport(Trace read, Method chosen);

    /// The anomalous tasks that took longest beyond the usual, at most `count`.
    std::vector<std::size_t> worst(std::size_t count) const;

    /// The groups' positions, the one that takes most time first.
    std::vector<std::size_t> groups_by_time() const;

    Trace trace;
    Method method;
    Flags flags;
    Occupancy occupancy;
    std::vector<Load> loads; ///< For each resource.
    std::vector<Cause> causes;
    std::vector<Contrast> contrasts;    ///< For each cause.
    std::vector<Multimodal> multimodal; ///< In the order of groups_by_time().
    std::vector<Idleness> idleness;
};

} // namespace lamarck::tools::anomalies
