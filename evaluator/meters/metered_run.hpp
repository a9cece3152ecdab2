#pragma once

#include "evaluator/process/supervisor.hpp"
#include "problems/stage.hpp"

#include <filesystem>

namespace lamarck::evaluator {

struct Metering {
    const problems::Stage& stage;
    std::filesystem::path folder; ///< The evaluation's.
    std::filesystem::path problem_folder;
    const support::Flag& cancel;
};

/// Runs a stage's command, and if it succeeds gives a reading for each of the stage's usage, counter and energy
/// metrics. Where the counters do not fit into one run, further runs come first, each in a copy of the folder; all
/// else is that of the last run, or of the first that fails. Throws like Supervisor::run, and Failure if it cannot
/// copy.
ProcessResult run_metered(Supervisor& supervisor, const Command& command, const Metering& metering);

} // namespace lamarck::evaluator
