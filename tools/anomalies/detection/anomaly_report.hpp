#pragma once

#include "models/outliers/modes.hpp"
#include "tools/anomalies/detection/causes.hpp"

namespace lamarck::tools::anomalies {

struct ResourceCounts {
    models::Marks tasks; ///< The anomalous ones are marked.
    /// The uncorrected p-value of Fisher's two-sided test against the other resources of its kind, if there are any.
    std::optional<double> p;
};

/// Compares a cause's tasks with the other tested tasks on the same kind of resource and in the same stretch.
struct Contrast {
    models::Marks inside;
    models::Marks outside;
    /// Inside median over outside median, after dividing each task by its group's median.
    std::optional<double> slowdown;
    double lost = 0; ///< The time that its anomalies took beyond the usual.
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
    std::vector<std::uint32_t> idlest; ///< The resources that are far more often idle than the median.
};

/// The anomalies of a trace, their causes, and the other findings.
struct AnomalyReport {
    AnomalyReport(Trace read, Method chosen);

    /// The anomalous tasks that took longest beyond the usual, at most `count`.
    std::vector<std::size_t> worst(std::size_t count) const;

    /// The indices of the groups, by falling total time.
    std::vector<std::size_t> groups_by_time() const;

    Trace trace;
    Method method;
    Flags flags;
    Occupancy occupancy;
    std::vector<ResourceCounts> resource_counts; ///< For each resource.
    std::vector<Cause> causes;
    std::vector<Contrast> contrasts;    ///< For each cause.
    std::vector<Multimodal> multimodal; ///< In the order of groups_by_time().
    std::vector<Idleness> idleness;
};

} // namespace lamarck::tools::anomalies
