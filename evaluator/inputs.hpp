#pragma once

#include "problems/provenance.hpp"

#include <set>
#include <string>
#include <vector>

namespace lamarck::evaluator {

/// The files that a problem names, as they are now: each stage's `inputs` and template files, the generator's files,
/// or the table. What the stages are seen to use comes on top of them.
std::vector<problems::Input> find_inputs(const problems::Problem& problem, const problems::Procedure& procedure);

/// The names of those that one of the procedure's stages depends on.
std::set<std::string> input_names(const problems::Problem& problem, const problems::Procedure& procedure,
                                  const problems::Stage& stage);

} // namespace lamarck::evaluator
