#pragma once

#include "search/context.hpp"
#include "tools/diagnose/copy/working_copy.hpp"
#include "tools/diagnose/observation/perf.hpp"

#include <set>

namespace lamarck::tools::diagnose {

/// What one build and two runs have shown.
struct Observation {
    std::filesystem::path folder; ///< Where they took place. It lasts as long as the ScratchDir.
    std::filesystem::path calls;  ///< A folder with the logs of the script `compile`.
    std::set<std::size_t> compiling_stages;
    evaluator::Confinement confinement; ///< The run's. It tells which file a path in the logs or samples means.

    problems::Metrics totals;          ///< Of the plain run, with the problem's own metrics.
    std::vector<std::string> counters; ///< The metrics of the sampled events.
    std::optional<Profile> profile;
    std::vector<std::string> notes;
};

/// If a stage fails, it is tried again with the excluded files shown or hidden, and the copy's document keeps what
/// works. Throws InputError if nothing does, and Cancelled.
Observation observe(WorkingCopy& copy, const std::vector<Event>& events, project::ScratchDir& scratch,
                    search::SearchContext context);

} // namespace lamarck::tools::diagnose
