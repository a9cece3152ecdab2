#pragma once

#include "results/rooflines.hpp"
#include "search/status/best_result.hpp"

/// The roofline model (Williams, Waterman and Patterson): no run is faster than min(peak, bandwidth × intensity).
namespace lamarck::tools::roofline {

/// One run's work. All three are positive.
struct Workload {
    std::string label;
    double flops = 0;
    double bytes = 0;
    double seconds = 0;

    double intensity() const { return flops / bytes; }
    double flop_rate() const { return flops / seconds; }
};

struct Roof {
    results::Ceiling peak;
    results::Ceiling bandwidth;

    /// The intensity from which the peak is the limit.
    double ridge() const { return peak.per_second / bandwidth.per_second; }
    double limit_at(double intensity) const;
    bool is_memory_bound(const Workload& workload) const { return workload.intensity() < ridge(); }

    /// How many times faster it could be at its intensity. Below 1 if it lies above the roof.
    double headroom(const Workload& workload) const { return limit_at(workload.intensity()) / workload.flop_rate(); }

    /// Its rate as a share of the roof at its intensity, like `43 %` or `0.52 %`.
    std::string share_of(const Workload& workload) const;

    /// How much room is left and where to look for it, in a sentence or two.
    std::string assess(const Workload& workload) const;
};

struct Roofline {
    Roof roof;
    std::vector<Workload> workloads; ///< The baseline first, and the best last.

    support::Json json() const;
};

/// The workloads of the baseline and the best configuration, where these ran successfully. Throws InputError unless the
/// expressions give positive numbers for them.
std::vector<Workload> workloads_of(const search::BestResult& best_result, const results::RooflineSetup& setup);

/// The workload of expressions that are constants. Throws likewise.
Workload constant_workload(const results::RooflineSetup& setup);

} // namespace lamarck::tools::roofline
