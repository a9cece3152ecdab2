#pragma once

#include "tools/diagnose/observation/runs.hpp"
#include "tools/diagnose/remedy_result.hpp"
#include "tools/diagnose/rules/remedies.hpp"

namespace lamarck::tools::diagnose {

/// Writes the working copy as a problem with each switch as a further parameter, and notes any added output check.
/// Gives the search on it, in which the user's own parameters stay as they were diagnosed.
search::SearchRequest write_remedy_problem(const WorkingCopy& copy, const Observation& seen,
                                           const std::vector<Switch>& switches, search::SearchRequest search,
                                           Diagnosis& diagnosis);

/// The flags for these families of compilers and the variables that a configuration of that problem sets.
Settings settings_in(const problems::Assignment& options, const std::vector<std::string>& families);

} // namespace lamarck::tools::diagnose
