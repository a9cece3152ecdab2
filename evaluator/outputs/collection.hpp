#pragma once

#include "evaluator/outputs/reference.hpp"
#include "evaluator/process/command.hpp"
#include "problems/protocol.hpp"
#include "problems/stage.hpp"

#include <filesystem>

namespace lamarck::evaluator {

/// What is compared of a run in the evaluation's `folder`, without the ignored text and the values of the stage's
/// metrics. `written` are the names there that it made or changed; compiled files and those of metrics are left out.
/// Throws InputError or Failure, saying why, if the rule names a file or is exact, and that is missing or too large.
std::vector<RunOutput::Source> collect_output(const problems::OutputRule& rule, const problems::Stage& stage,
                                              const ProcessResult& result, const std::filesystem::path& folder,
                                              const std::vector<std::filesystem::path>& written);

/// Programs, libraries, objects and archives of them.
bool is_compiled_file(const std::filesystem::path& file);

} // namespace lamarck::evaluator
