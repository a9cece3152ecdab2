#pragma once

#include "evaluator/context.hpp"
#include "evaluator/observation/footprint.hpp"
#include "evaluator/process/command.hpp"

/// A checkpoint is a file that a run makes outside its folder, and from which the next run starts. Whether a file is
/// one shows only in a second traced run. Those that are get removed after every run.
namespace lamarck::evaluator {

/// The files that a run has looked for and then made, unless such files are known to be checkpoints, or not to be.
/// None if the problem asks for warm-up runs: what those prepare is meant to stay.
std::set<std::string> possible_checkpoints(const EvaluatorContext& context, const FileTrace& trace,
                                           const StageFolders& folders);

/// Learns from a second run which of them are checkpoints, and removes those. Returns one; empty if there is none.
/// Throws InputError if runs would share it because they run side by side.
std::string find_checkpoints(const EvaluatorContext& context, std::set<std::string> possible,
                             const ProcessResult& second, const StageFolders& folders);

void remove_checkpoints(const EvaluatorContext& context);

} // namespace lamarck::evaluator
