#pragma once

#include "problems/outcome.hpp"
#include "tools/diagnose/readers/samples.hpp"
#include "tools/project/scratch_dir.hpp"

/// Sampling with the `perf` tool.
namespace lamarck::tools::diagnose {

struct Event {
    std::string metric;
    std::string name; ///< As perf knows it.
};

/// The `wanted` events, each as `EVENT` or `METRIC=EVENT`, and those of the usual ones that this machine can count
/// beside them. Throws InputError if a wanted one cannot be counted.
std::vector<Event> choose_events(const std::vector<std::string>& wanted);

class Sampler {
public:
    /// Tries whether perf works here. `scratch` must outlive the sampler.
    explicit Sampler(project::ScratchDir& scratch);

    /// Why nothing can be sampled, and what to do about it; empty if it can.
    const std::string& obstacle() const { return m_obstacle; }
    bool sees_kernel() const { return m_sees_kernel; }

    /// The words to put before a command. The periods are such that any run gives a few thousand samples, for which
    /// `totals` has each event's count in a plain run, and its `cpu_time`.
    project::Words prefix(const std::vector<Event>& events, const problems::Metrics& totals) const;

    /// Reads the samples after that command has run under this confinement. The profile names the modules by their
    /// actual paths. Throws InputError if perf cannot read its own file.
    Profile read(const evaluator::Confinement& confinement) const;

private:
    project::Words record(const project::Words& events) const;

    project::ScratchDir& m_scratch;
    std::filesystem::path m_folder;
    project::Words m_options;
    std::string m_obstacle;
    bool m_sees_kernel = false;
};

} // namespace lamarck::tools::diagnose
