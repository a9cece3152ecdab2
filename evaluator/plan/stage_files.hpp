#pragma once

#include "evaluator/plan/plan.hpp"
#include "evaluator/process/command.hpp"

/// The files that lamarck itself writes into an evaluation's folder. An earlier stage may have linked the user's files
/// and folders into it, so these functions replace links and never write through them. They throw Failure.
namespace lamarck::evaluator {

/// The plan's `files`.
void write_plan_files(const StagePlan& plan, const std::filesystem::path& folder);

/// NAME.stdout and NAME.stderr, where there was any output.
void write_stage_logs(const problems::Stage& stage, const ProcessResult& result, const std::filesystem::path& folder);

} // namespace lamarck::evaluator
