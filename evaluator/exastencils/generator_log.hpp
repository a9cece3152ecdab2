#pragma once

#include "problems/values/value.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace lamarck::evaluator {

/// What a run of the generator says about its configuration.
struct GeneratorLog {
    problems::Assignment repairs;            ///< The last value of each key that it changed.
    std::vector<std::string> undefined_keys; ///< Of the knowledge file.
    std::string error;                       ///< Why it stopped; empty if it gave no reason.

    /// It stopped on purpose after its constraints, so it has accepted the files.
    bool passed_check = false;
};

GeneratorLog read_generator_log(std::string_view out, std::string_view err);

} // namespace lamarck::evaluator
