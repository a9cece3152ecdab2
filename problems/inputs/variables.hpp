#pragma once

#include "problems/inputs/record.hpp"
#include "problems/stage.hpp"

#include <span>

/// Nothing shows which variables a program reads. So all inherited ones count, but for those that only describe a login
/// or a batch job, and those whose names match a pattern in LAMARCK_IGNORE_VARIABLES.
namespace lamarck::problems {

/// The CPUs of a batch job change how fast a program runs, and not what a build makes.
enum class JobSize { counts, is_ignored };

/// Those of `environment`, as `NAME=value`, that count and that reach one of the stages.
/// The digests are too short to give a secret away.
Variables inherited_variables(std::span<const std::string> environment, std::span<const Stage> stages,
                              JobSize job_size);

/// How they differ, a phrase each. The size of a batch job is compared only with that of another.
std::vector<std::string> variable_changes(const Variables& recorded, const Variables& now);

} // namespace lamarck::problems
