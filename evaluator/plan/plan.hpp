#pragma once

#include "evaluator/process/command.hpp"
#include "problems/problem.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace lamarck::evaluator {

/// A stage with one configuration's values filled in: exactly what will be written and run.
struct StagePlan {
    const problems::Stage* stage = nullptr;
    std::vector<std::string> arguments;
    std::vector<std::pair<std::string, std::optional<std::string>>> variables; ///< No value means unset.
    std::vector<std::pair<std::string, std::string>> files;                    ///< Names and contents.
    std::vector<std::string> products;
    std::optional<double> seconds;    ///< A time limit in place of the stage's own.
    std::optional<std::size_t> nodes; ///< Where the stage has that key.
    Confinement confinement{};
    Pauses pauses;

    /// A line that does the same when pasted into a shell in the evaluation's folder.
    std::string command_line() const;
};

/// The values that templates may mention: the options, `problem_dir` and `work_dir`. In the text of an
/// option, `{work_dir}` is filled in too.
problems::Assignment template_values(const problems::Problem& problem, const problems::Configuration& configuration,
                                     const std::filesystem::path& folder);

/// `prefix` goes before the command and behind a launcher. The stage must outlive the plan.
/// Throws InputError if the stage is to be confined and this machine cannot do that.
StagePlan plan_stage(const problems::Stage& stage, const problems::Assignment& values,
                     const std::vector<std::string>& prefix = {});

std::vector<std::string> render_arguments(const std::vector<problems::Template>& arguments,
                                          const problems::Assignment& values);

} // namespace lamarck::evaluator
