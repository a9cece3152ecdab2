#pragma once

#include "analysis/bottlenecks/readers/samples.hpp"
#include "problems/outcome.hpp"
#include "service/flags/workbench.hpp"

/// Sampling with the `perf` tool.
namespace lamarck::service::diagnose {

struct Event {
    std::string metric;
    std::string name; ///< As perf knows it.
};

/// The `wanted` events, each as `EVENT` or `METRIC=EVENT`, and those of the usual ones that this machine can count
/// beside them. Throws InputError if a wanted one cannot be counted.
std::vector<Event> choose_events(const std::vector<std::string>& wanted);

class Sampler {
public:
    /// Tries whether perf works here. The bench must outlive the sampler.
    explicit Sampler(flags::Workbench& bench);

    /// Why nothing can be sampled, and what to do about it; empty if it can.
    const std::string& obstacle() const { return m_obstacle; }
    bool sees_kernel() const { return m_sees_kernel; }

    /// What goes before a command. The periods are such that any run gives a few thousand samples, for which `totals`
    /// has each event's count in a plain run, and its `cpu_time`.
    flags::Words prefix(const std::vector<Event>& events, const problems::Metrics& totals) const;

    /// After that command has run under this confinement. The profile names the modules by their actual paths.
    /// Throws InputError if perf cannot read its own file.
    analysis::bottlenecks::Profile read(const evaluator::Confinement& confinement) const;

private:
    flags::Words record(const flags::Words& events) const;

    flags::Workbench& m_bench;
    std::filesystem::path m_folder;
    flags::Words m_options;
    std::string m_obstacle;
    bool m_sees_kernel = false;
};

} // namespace lamarck::service::diagnose
