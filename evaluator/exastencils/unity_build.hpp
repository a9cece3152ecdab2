#pragma once

#include "evaluator/plan/plan.hpp"

namespace lamarck::evaluator {

/// A call of make that compiles all generated C++ files as one, so that their headers are read once.
struct UnityBuild {
    StagePlan plan;
    std::size_t sources = 0;
};

/// For the generated Makefile in the evaluation's `folder`. Nothing unless `make` calls make, and the Makefile lists
/// several C++ files.
std::optional<UnityBuild> unity_build(StagePlan make, const std::filesystem::path& folder);

} // namespace lamarck::evaluator
